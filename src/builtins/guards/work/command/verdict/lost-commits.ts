// Which of the commits that a script's refs let go of would be held by nothing.
import { flattenText, listSome, pluralize } from '../../../../../system/text.ts';
import { askGit, type Clone, type DroppedTip, listFromGit, type Tree } from '../forecast/forecast.ts';

/** Past these, a branch is not compared with what others have gained. */
const mostCompared = { commits: 200, paths: 1000 };

/** A sentence for each ref whose commits would be lost. */
export function describeLostCommits({ tree, refs = new Map(), dropped }: Clone): string[] {
  return dropped.flatMap((tip) => {
    const holders = [...refs].filter(([name]) => !tip.isRemote || name.startsWith('refs/remotes/'));
    const kept = [...new Set(holders.flatMap(([, { ids }]): string[] => ids))];
    if (kept.includes(tip.id)) return [];
    const input = toLines([tip.id, ...kept.map((id) => `^${id}`)]);
    const output = askGit(tree, ['log', '--stdin', '--boundary', '--no-show-signature', '--format=%m%H %P:%s'], input);
    if (output === undefined) throw new Error(`git could not list the commits of ${tip.ref}`);
    // A merge is no work of its own, so only commits with one parent or none count.
    const lone = [...output.matchAll(/^[<>](\w+) \w*:(.*)/gm)].map(([, id = '', subject = '']) => ({ id, subject }));
    const base = /^-(\w+)/m.exec(output)?.[1];
    const loneIds = lone.map(({ id }) => id);
    if (lone.length === 0 || (base && isCopied(tree, base, tip.id, loneIds, kept))) return [];
    return describe(
      tip,
      lone.map(({ subject }) => `"${flattenText(subject, 50)}"`),
    );
  });
}

function describe({ ref, isRemote }: DroppedTip, subjects: readonly string[]): string {
  const name = ref.replace(/^refs\/(?:heads|tags|remotes)\//, '');
  const lost = `This loses ${pluralize(subjects.length, 'commit')} of ${name}`;
  return isRemote
    ? `${lost} that no other remote branch holds: ${listSome(subjects)}. Merge it first, or leave it.`
    : `${lost} that no other ref holds: ${listSome(subjects)}. Keep them on a branch first, or use \`git revert\`.`;
}

/** Whether the refs that stay have the same changes, squashed into one commit or picked one by one. */
function isCopied(tree: Tree, base: string, tip: string, lone: readonly string[], kept: readonly string[]): boolean {
  const paths = listFromGit(tree, ['diff-tree', '-r', '-z', '--name-only', base, tip]);
  if (paths.length === 0 || paths.length > mostCompared.paths || lone.length > mostCompared.commits) return false;
  const list = ['--literal-pathspecs', 'rev-list', '--stdin', '--no-merges', `-n${mostCompared.commits}`];
  const gained = listFromGit(tree, list, toLines([...kept, `^${tip}`, '--', ...paths]));
  if (gained.length === 0) return false;
  const theirs = new Set(listPatchIds(tree, gained));
  const isAmong = (ids: readonly string[]): boolean => ids.length > 0 && ids.every((id) => theirs.has(id));
  return isAmong(listPatchIds(tree, [`${tip} ${base}`])) || isAmong(listPatchIds(tree, lone));
}

/** Each line is a commit, and perhaps another to take for its parent. */
function listPatchIds(tree: Tree, commits: readonly string[]): string[] {
  const patches = askGit(tree, ['diff-tree', '--stdin', '-p', '-U0', '--full-index'], toLines(commits)) ?? '';
  return listFromGit(tree, ['patch-id', '--stable'], patches).map((line) => line.slice(0, line.indexOf(' ')));
}

function toLines(words: readonly string[]): string {
  return words.map((word) => `${word}\n`).join('');
}
