// Plays the git commands that delete or move other refs, here or on a remote, and those that erase history.
import { isKnown } from '../../../../../shell/programs/words.ts';
import { pluralize } from '../../../../../system/text.ts';
import { type Forecast, listFromGit, openClone, type Tree } from '../forecast/forecast.ts';
import { moveRef, readHead, readRefs, readStashes, resolveTip } from '../forecast/refs.ts';
import type { GitCall } from '../git-call.ts';
import { resolveTarget } from './git-head.ts';
import { dropStashes } from './git-stash.ts';

export function playBranch(tree: Tree, git: GitCall): void {
  const { has, operands } = git;
  const isForced = has('-D -M -C -f --force');
  const [first, second] = operands;
  if (first === undefined || has('-r --remotes -a -l --list --merged --no-merged --contains -u --set-upstream-to'))
    return;
  if (has('-d -D --delete')) {
    // Without force, git deletes only what is merged.
    const refs = isForced ? operands.flatMap((name) => listNamed(tree, 'refs/heads/', name)) : [];
    for (const ref of refs) if (ref !== readHead(tree)) moveRef(tree, ref, undefined);
  } else if (has('-m -M --move -c -C --copy')) {
    const [from, to] = [second ? `refs/heads/${first}` : readHead(tree), `refs/heads/${second ?? first}`];
    if (from === to || !setRef(tree, to, from, isForced) || !has('-m -M --move')) return;
    readRefs(tree).delete(from);
    if (readHead(tree) === from) tree.head = to;
  } else if (`refs/heads/${first}` !== readHead(tree)) setRef(tree, `refs/heads/${first}`, second ?? 'HEAD', isForced);
}

export function playTag(tree: Tree, { has, operands }: GitCall): void {
  const [name, target = 'HEAD'] = operands;
  if (has('-d --delete'))
    for (const ref of operands.flatMap((each) => listNamed(tree, 'refs/tags/', each))) moveRef(tree, ref, undefined);
  else if (name && !has('-l --list -v --contains')) setRef(tree, `refs/tags/${name}`, target, has('-f --force'));
}

export function playUpdateRef(tree: Tree, { has, operands: [name = '', target = ''] }: GitCall): void {
  const ref = name === 'HEAD' ? readHead(tree) : name;
  if (has('--stdin') || !isKnown(name))
    tree.forecast.dangers.add('This changes refs that cannot be worked out. Name each one.');
  else if (!has('-d')) setRef(tree, ref, target, true);
  else if (ref === 'refs/stash') dropStashes(tree, readStashes(tree));
  else moveRef(tree, ref, undefined);
}

/** A push can lose a remote's history from anywhere, so `tree` may be unknown. */
export function playPush(forecast: Forecast, tree: Tree | undefined, { has, operands }: GitCall): void {
  if (has('-n --dry-run')) return;
  const [remote = 'origin', ...specs] = operands;
  if (has('-f --force --mirror') || specs.some((spec) => spec.startsWith('+')))
    forecast.dangers.add("This forced push can overwrite others' commits on the remote. Use `--force-with-lease`.");
  if (has('--prune')) forecast.dangers.add('This deletes every branch that only the remote has. Name each one.');
  for (const spec of specs.length > 0 ? specs : ['HEAD']) {
    const [source = '', target = source] = has('-d --delete') ? ['', spec] : spec.split(':');
    const name = target.replace(/^refs\/heads\//, '');
    const ref = `refs/remotes/${remote}/${name}`;
    if (source && tree && !forecast.isLastStep) {
      const tip = resolveTip(tree, source);
      if (tip) readRefs(tree).set(`${ref} as pushed`, tip);
    }
    if (source || !name) continue;
    const id = tree && !/^(?:main|master|trunk|develop)$/.test(name) ? readRefs(tree).get(ref)?.ids[0] : undefined;
    if (tree && id) {
      readRefs(tree).delete(ref);
      openClone(tree).dropped.push({ id, ref, isRemote: true });
    } else forecast.dangers.add(`This deletes ${name} from ${remote}, for everyone. Leave that to the person.`);
  }
}

/** A forced refspec such as `+main:topic` moves a local branch, to about where the remote's was when last fetched. */
export function playFetch(tree: Tree, { has, operands: [remote, ...specs] }: GitCall): void {
  for (const spec of has('--dry-run') ? [] : specs) {
    const [, plus, source, target] = /^(\+?)(?:refs\/heads\/)?([^:*]+):(?:refs\/heads\/)?([^*]+)$/.exec(spec) ?? [];
    if (target && (plus || has('-f --force'))) setRef(tree, `refs/heads/${target}`, `${remote}/${source}`, true);
  }
}

export function playReflog(tree: Tree, { has, values, operands: [action, ...refs] }: GitCall): void {
  const isSooner = values('--expire --expire-unreachable').some((time) => !/^(?:never|false)$/.test(time));
  if (has('-n --dry-run') || !(action === 'expire' ? isSooner : action === 'delete' || action === 'drop')) return;
  const logs = has('--all') ? ['--all'] : refs.filter(isKnown);
  const logged = action === 'delete' ? logs : listFromGit(tree, ['log', '-g', '--format=%H', ...logs, '--']);
  const input = logged.map((id) => `${id}\n`).join('');
  warnOfFinalLoss(
    tree,
    listFromGit(tree, ['rev-list', '--stdin', '--not', '--all'], input).length,
    'only the reflog holds',
  );
  if (logs.some((name) => /^(?:--all|(?:refs\/)?stash)/.test(name))) dropStashes(tree, readStashes(tree));
}

/** `prune`, and a `gc` that does not wait the usual two weeks. */
export function playPrune(tree: Tree, { subcommand, has, args }: GitCall): void {
  if (has('-n --dry-run') || (subcommand === 'gc' && !args.some((word) => /^--prune=(?!never)/.test(word)))) return;
  const found = listFromGit(tree, ['fsck', '--connectivity-only', '--unreachable', '--no-progress']);
  warnOfFinalLoss(tree, found.filter((line) => line.startsWith('unreachable commit')).length, 'no ref or reflog holds');
}

export function playFilter({ forecast }: Tree, { has }: GitCall): void {
  if (!has('--analyze --dry-run --version'))
    forecast.dangers.add("This rewrites the repository's history. Run it in a fresh clone, or leave it to the person.");
}

function warnOfFinalLoss({ forecast }: Tree, count: number, heldBy: string): void {
  if (count > 0)
    forecast.dangers.add(
      `This erases ${pluralize(count, 'commit')} that ${heldBy}. A plain \`git gc\` keeps recent ones.`,
    );
}

/** Creates a ref, or with force moves it. False if git would refuse. */
function setRef(tree: Tree, ref: string, target: string, isForced: boolean): boolean {
  const tip = isForced || !readRefs(tree).has(ref) ? resolveTarget(tree, target) : undefined;
  if (tip) moveRef(tree, ref, tip);
  return tip !== undefined;
}

/** An unknown name could be any, unless the script picks it from those that are merged or whose upstream is gone. */
function listNamed(tree: Tree, prefix: string, name: string): string[] {
  if (isKnown(name)) return [prefix + name];
  if (tree.forecast.played.some(({ args }) => args.some((word) => word.startsWith('--merged')))) return [];
  const { played } = tree.forecast;
  const picksGone = played.some(
    ({ program, args }) => program !== 'git' && !args.includes('-v') && args.some((word) => /\bgone\b/.test(word)),
  );
  if (!picksGone) return [...readRefs(tree).keys()].filter((ref) => ref.startsWith(prefix));
  // Any upstream may be gone after a fetch.
  const fetches = played.some(
    ({ program, args }) => program === 'git' && /^(?:fetch|pull|remote)$/.test(args[0] ?? ''),
  );
  return listFromGit(tree, ['for-each-ref', '--format=%(refname) %(upstream) %(upstream:track)', prefix]).flatMap(
    (line) => {
      const [ref = '', upstream, track] = line.split(' ');
      return track === '[gone]' || (fetches && upstream) ? ref : [];
    },
  );
}
