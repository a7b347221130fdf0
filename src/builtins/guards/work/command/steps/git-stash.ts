// Plays `git stash`.
import { isKnown } from '../../../../../shell/programs/words.ts';
import { flattenText, listSome } from '../../../../../system/text.ts';
import { listEntries, readEntries, uncommit } from '../forecast/entries.ts';
import { askGit, listFromGit, noteRemoved, type Stash, type Tree } from '../forecast/forecast.ts';
import { reachFiles } from '../forecast/reach-files.ts';
import { readStashes } from '../forecast/refs.ts';
import type { GitCall } from '../git-call.ts';
import { matchPathspecs } from './pathspecs.ts';

export function playStash(tree: Tree, git: GitCall): void {
  const [action = 'push', ...rest] = git.operands.length === git.paths?.length ? ['push', ...git.paths] : git.operands;
  if (action === 'push' || action === 'save') push(tree, git, action === 'push' ? rest : []);
  if (!/^(?:clear|drop|pop|apply)$/.test(action)) return;
  const stashes = readStashes(tree);
  const [name = '0'] = rest;
  const position = Number(/^(?:(?:refs\/)?stash(?:@\{|$))?(\d*)\}?$/.exec(name)?.[1]);
  const stash = stashes[position];
  if (action === 'clear' || (action === 'drop' && Number.isNaN(position))) dropStashes(tree, stashes);
  else if (stash && action === 'drop') dropStashes(tree, [stash]);
  else if (stash) {
    apply(tree, stash);
    if (action === 'pop') stashes.splice(position, 1);
  }
}

export function dropStashes(tree: Tree, some: readonly Stash[]): void {
  const [stashes, dropped] = [readStashes(tree), [...some]];
  for (const stash of dropped) {
    stashes.splice(stashes.indexOf(stash), 1);
    noteRemoved(
      tree.forecast,
      stash.entries.flatMap(({ index, disk }) => [index, disk]),
      'discard',
    );
  }
  const isSpare = ({ id, isApplied }: Stash): boolean =>
    !id || isApplied || (dropped.length === 1 && isInWorktree(tree, id));
  const titles = dropped.filter((stash) => !isSpare(stash)).map(({ title }) => flattenText(title, 80));
  if (titles.length > 0)
    tree.forecast.dangers.add(`This drops ${listSome(titles)}. Leave it, or use \`git stash pop\` to take it back.`);
}

function push(tree: Tree, git: GitCall, specs: readonly string[]): void {
  // What these would leave behind cannot be told, so all of it still counts.
  if (git.has('-p --patch -S --staged --pathspec-from-file') || !specs.every(isKnown)) return;
  if (git.has('-a --all')) reachFiles(tree, ['.']);
  const entries = listEntries(tree, matchPathspecs(tree, git, specs)).filter(
    ({ head, index, disk, isIgnored }) =>
      (index !== head || disk !== head) &&
      (head || index || git.has(isIgnored ? '-a --all' : '-u --include-untracked -a --all')),
  );
  if (entries.length === 0 || entries.some(({ isConflicted }) => isConflicted)) return;
  readStashes(tree).unshift({ title: '', entries: entries.map((entry) => ({ ...entry })) });
  for (const entry of entries) {
    if (!git.has('-k --keep-index')) entry.index = entry.head;
    entry.disk = entry.index;
  }
}

function apply(tree: Tree, stash: Stash): void {
  stash.isApplied = true;
  if (stash.id) stash.entries.push(...uncommit(tree, `${stash.id}^`, stash.id));
  for (const { path, head, index, disk } of stash.entries)
    Object.assign(readEntries(tree).get(path) ?? {}, { disk, index: head ?? (index && disk) });
}

/** Whether the worktree holds all that a stash does, as it does after `git stash apply`. */
function isInWorktree(tree: Tree, id: string): boolean {
  const listChanged = (from: string, to: string): string[] =>
    listFromGit(tree, ['diff-tree', '-r', '-z', '--name-only', from, to]);
  const paths = listChanged(`${id}^`, id);
  const args = ['--literal-pathspecs', 'diff-index', '--numstat', id, '--', ...paths];
  if (paths.length === 0 || paths.length > 100 || askGit(tree, args) !== '') return false;
  const staged = listChanged(`${id}^`, `${id}^2`);
  return !listChanged(`${id}^2`, id).some((path) => staged.includes(path)) && !askGit(tree, ['ls-tree', `${id}^3`]);
}
