// Plays the git commands that move HEAD or its branch.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isKnown } from '../../../../../shell/programs/words.ts';
import { indexByName } from '../../../../../shell/syntax/programs.ts';
import { listEntries, uncommit } from '../forecast/entries.ts';
import { askGit, type Tip, type Tree } from '../forecast/forecast.ts';
import { detachedHead, emptyTip, moveRef, readHead, readRefs, resolveTip } from '../forecast/refs.ts';
import type { GitCall } from '../git-call.ts';
import { namesPaths } from '../triage.ts';
import { overwrite, resetHard, resetMerge } from './git-files.ts';
import { matchPathspecs } from './pathspecs.ts';

/** What is in the git directory while each operation is under way. */
const markers = indexByName({
  merge: ['MERGE_HEAD'],
  rebase: ['rebase-merge', 'rebase-apply'],
  am: ['rebase-apply'],
  'cherry-pick': ['CHERRY_PICK_HEAD', 'sequencer'],
  revert: ['REVERT_HEAD', 'sequencer'],
});

export function playReset(tree: Tree, git: GitCall): void {
  const isWhole = git.has('--hard --merge --keep --soft');
  const { source = 'HEAD', specs } = isWhole ? { source: git.operands[0], specs: [] } : splitOperands(tree, git);
  if (isWhole && git.paths?.length) return;
  if (git.has('--hard')) resetHard(tree, source);
  else if (git.has('--merge')) {
    if (!resetMerge(tree)) return;
  } else if (!git.has('--soft'))
    overwrite(tree, { source, places: ['index'], matches: matchPathspecs(tree, git, specs) });
  const tip = source === 'HEAD' || specs.length > 0 ? undefined : resolveTarget(tree, source);
  if (tip && git.has('--hard --merge --keep')) moveRef(tree, readHead(tree), tip);
  else if (tip) stepBack(tree, tip);
}

/** Moves HEAD's branch, and leaves its commits' changes in the worktree, where a later step can still discard them. */
function stepBack(tree: Tree, tip: Tip): void {
  const [refs, head] = [readRefs(tree), readHead(tree)];
  const [from, to] = [tip.ids[0], refs.get(head)?.ids[0]];
  refs.set(head, tip);
  if (!from || !to || tree.forecast.isLastStep) return;
  const kept = [...refs.values()].flatMap(({ ids }) => ids.map((id) => `^${id}\n`));
  if (askGit(tree, ['rev-list', '-n1', '--stdin', to], kept.join(''))) uncommit(tree, from, to);
}

export function playCheckout(tree: Tree, git: GitCall): void {
  const { source, specs } = namesPaths(git, tree.forecast.played) ? splitOperands(tree, git) : { specs: [] };
  if (specs.length === 0 && !git.has('-p --patch --pathspec-from-file')) playSwitch(tree, git);
  else
    overwrite(tree, {
      source,
      places: source ? ['index', 'disk'] : ['disk'],
      matches: matchPathspecs(tree, git, specs),
      isOverlay: !git.has('--no-overlay'),
    });
}

export function playSwitch(tree: Tree, git: GitCall): void {
  const [target = 'HEAD'] = git.operands;
  const [created] = git.values('-b -B -c -C --create --force-create --orphan');
  const [refs, left] = [readRefs(tree), readHead(tree)];
  const ref = `refs/heads/${created ?? target}`;
  if (created && refs.has(ref) && !git.values('-B -C --force-create')[0]) return;
  // `git switch -c` with no starting point leaves the files alone, even when forced.
  const staysPut = git.values('-c -C --create --force-create').length > 0 && git.operands.length === 0;
  if (git.has('-f --force --discard-changes') && !staysPut) resetHard(tree, target);
  if (!created && target === 'HEAD') return;
  const remote = [...refs].find(([name]) => name.replace(/^refs\/remotes\/[^/]+\//, '') === target)?.[1];
  const tip = git.has('--orphan') ? emptyTip : (resolveTarget(tree, target) ?? remote);
  if (!tip) return;
  const isBranch = created !== undefined || (!git.has('-d --detach') && (refs.has(ref) || remote !== undefined));
  tree.head = isBranch ? ref : detachedHead(tree);
  if (left === detachedHead(tree)) moveRef(tree, left, undefined);
  if (created || !refs.has(tree.head)) moveRef(tree, tree.head, tip);
}

export function playCommit(tree: Tree, git: GitCall): void {
  if (git.has('--dry-run -p --patch') || !git.operands.every(isKnown)) return;
  const entries = listEntries(tree, matchPathspecs(tree, git, git.operands));
  for (const entry of entries) {
    if (entry.index && (git.has('-a --all') || git.operands.length > 0)) entry.index = entry.disk;
    entry.head = entry.index;
  }
  const { ids, commits } = resolveTip(tree, 'HEAD') ?? emptyTip;
  readRefs(tree).set(readHead(tree), { ids, commits: [...commits, entries.flatMap(({ head }) => head ?? [])] });
}

/** `merge`, `rebase`, `cherry-pick`, `revert` and `am`. */
export function playOperation(tree: Tree, git: GitCall): void {
  const { subcommand, operands } = git;
  if (git.has('--abort --skip')) {
    const isPresent = (name: string): boolean => existsSync(join(tree.workspace.gitDirectory ?? '', name));
    if (!markers.get(subcommand)?.some(isPresent)) return;
    if (subcommand === 'rebase') resetHard(tree);
    else resetMerge(tree);
  } else if (subcommand === 'merge' || subcommand === 'cherry-pick') {
    const tips = ['HEAD', ...operands].map((revision) => resolveTip(tree, revision) ?? emptyTip);
    const [ids, commits] = [tips.flatMap((tip) => tip.ids), tips.flatMap((tip) => tip.commits)];
    readRefs(tree).set(readHead(tree), { ids, commits });
  }
}

/** Undefined if git would refuse the revision. One that is unknown, or that the script may fetch, holds nothing we know. */
export function resolveTarget(tree: Tree, revision: string): Tip | undefined {
  const mayAppear = tree.forecast.played.some(({ program, args }) => program === 'git' && args.includes('fetch'));
  return resolveTip(tree, revision) ?? (mayAppear || !isKnown(revision) ? emptyTip : undefined);
}

/** Sorts `[<revision>] [--] <path>…` as git does. */
function splitOperands(tree: Tree, { operands, paths }: GitCall): { source?: string; specs: string[] } {
  const [first] = operands;
  if (paths) return { source: operands.length > paths.length ? first : undefined, specs: paths };
  const isRevision = first === 'HEAD' || (first !== undefined && first !== '.' && resolveTip(tree, first));
  return isRevision ? { source: first, specs: operands.slice(1) } : { specs: operands };
}
