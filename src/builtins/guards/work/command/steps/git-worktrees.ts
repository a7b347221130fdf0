// Plays the git commands that act on other worktrees and on submodules.
import { join, resolve } from 'node:path';
import { workspaceAt } from '../../../../../git/workspace.ts';
import { isKnown } from '../../../../../shell/programs/words.ts';
import { listEntries } from '../forecast/entries.ts';
import { listFromGit, openTree, type Tree } from '../forecast/forecast.ts';
import { detachedHead, moveRef, readHead } from '../forecast/refs.ts';
import type { GitCall } from '../git-call.ts';
import { toRealPath } from '../places.ts';
import { resetHard } from './git-files.ts';
import { type Matcher, matchPathspecs } from './pathspecs.ts';
import { removeFiles } from './play-files.ts';

export function playWorktree(tree: Tree, { operands: [action, name], directory = '', has }: GitCall): void {
  if (action !== 'remove' || name === undefined) return;
  const linked = listFromGit(tree, ['worktree', 'list', '--porcelain'])
    .flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? [])
    .slice(1);
  const path = toRealPath(resolve(directory, name));
  const named = linked.includes(path) ? [path] : linked.filter((root) => !isKnown(name) || root.endsWith(`/${name}`));
  for (const other of openWorktrees(tree, named)) {
    const isDirty = listEntries(other).some(({ head, disk, isIgnored }) => disk !== head && !isIgnored);
    if (isDirty && !has('-f --force')) continue;
    removeWorktree(other);
    if (readHead(other) === detachedHead(other)) moveRef(other, detachedHead(other), undefined);
  }
}

export function playSubmodule(tree: Tree, git: GitCall): void {
  const [action, ...specs] = git.operands;
  if (!git.has('-f --force') || (action !== 'deinit' && action !== 'update')) return;
  for (const inner of listSubmodules(tree, git.has('--recursive'), matchPathspecs(tree, git, specs)))
    (action === 'deinit' ? removeWorktree : resetHard)(inner);
}

/** Those that are checked out. */
export function listSubmodules(tree: Tree, isRecursive: boolean, matches: Matcher = () => true): Tree[] {
  const settings = listFromGit(tree, ['config', '-z', '-f', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$']);
  const paths = settings.map((setting) => setting.slice(setting.indexOf('\n') + 1)).filter(matches);
  const trees = openWorktrees(
    tree,
    paths.filter((path) => !/^\.?$|\.\./.test(path)).map((path) => join(tree.workspace.root, path)),
  );
  return isRecursive ? trees.flatMap((inner) => [inner, ...listSubmodules(inner, true)]) : trees;
}

function openWorktrees({ forecast }: Tree, roots: readonly string[]): Tree[] {
  const workspaces = roots.map((root) => workspaceAt(root)).filter(({ gitDirectory }) => gitDirectory);
  return workspaces.map((workspace) => openTree(forecast, workspace));
}

function removeWorktree(tree: Tree): void {
  removeFiles(tree, '.', 'discard');
  resetHard(tree);
}
