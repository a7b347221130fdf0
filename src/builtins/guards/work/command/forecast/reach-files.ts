// Finds the files that a deletion or a copy reaches, with those that `git status` does not list.
import { dirname, join } from 'node:path';
import { workspaceAt } from '../../../../../git/workspace.ts';
import type { Reach } from '../../../../../shell/effects/step.ts';
import { inspect, listEntries as listFolder } from '../../../../../shell/programs/disk.ts';
import { statIfPresent } from '../../../../../system/files.ts';
import { limit } from '../../../../../system/limits.ts';
import { readEntries } from './entries.ts';
import { isRebuildable } from './file-kinds.ts';
import { type Entry, listFromGit, openTree, type Tree } from './forecast.ts';

export interface Reached {
  files: { tree: Tree; entry: Entry }[];
  /** The absolute paths of whole `.git` folders. */
  repositories: string[];
}

/** Pathspecs are arguments, of which a command can have only so many. */
const mostPathspecs = 100;

/** The files at or below these paths from the tree's root, in its submodules and inner worktrees too. */
export function reachFiles(tree: Tree, paths: readonly string[], reach: Reach = {}): Reached {
  const { root } = tree.workspace;
  const admits = (path: string): boolean =>
    !(reach.skipsHidden && /(?:^|\/)\./.test(path)) && (reach.admits?.(join(root, path)) ?? true);
  const { files, nested } = walk(root, paths, reach);
  addUnlisted(tree, files.filter(admits), paths);
  const tops = new Set(paths);
  const isBelow = (path: string): boolean => tops.has(path) || (path !== '.' && isBelow(dirname(path)));
  const isReached = ({ path, index, isIgnored }: Entry): boolean =>
    isBelow(path) && !(reach.skipsIgnored && isIgnored) && !(reach.skipsUntracked && !index) && admits(path);
  const entries = readEntries(tree);
  const areFiles = paths.every((path) => inspect(join(root, path))?.isFile());
  const candidates = areFiles ? paths.flatMap((path) => entries.get(path) ?? []) : [...entries.values()];
  const reached: Reached = {
    files: candidates.filter(isReached).map((entry) => ({ tree, entry })),
    repositories: [],
  };
  for (const folder of reach.skipsIgnored ? [] : nested) {
    const dotGit = join(root, folder, '.git');
    if (inspect(dotGit)?.isDirectory() && admits(join(folder, '.git/HEAD'))) reached.repositories.push(dotGit);
    if (folder === '.') continue;
    const inner = reachFiles(openTree(tree.forecast, workspaceAt(dirname(dotGit))), ['.'], reach);
    reached.files = reached.files.concat(inner.files);
    reached.repositories.push(...inner.repositories);
  }
  return reached;
}

/** Lists files nearest first, without what can be rebuilt. It stops when it has more than a checkpoint can hold. */
function walk(root: string, paths: readonly string[], reach: Reach): { files: string[]; nested: string[] } {
  const [files, folders, nested]: [string[], string[], string[]] = [[], [], []];
  const add = (path: string, isFolder: boolean): void => {
    if (!isRebuildable(path)) (isFolder ? folders : files).push(path);
  };
  for (const path of paths) {
    const stats = statIfPresent(join(root, path));
    if (stats) add(path, stats.isDirectory());
  }
  const most = limit('reachedFiles', 50_000);
  for (const folder of folders) {
    if (files.length > most) break;
    if (reach.enters?.(join(root, folder)) === false) continue;
    const found = listFolder(join(root, folder));
    const hasGit = found.some(({ name }) => name === '.git');
    if (hasGit) nested.push(folder);
    if (hasGit && folder !== '.') continue;
    for (const each of found)
      if (each.name !== '.git' && (each.isDirectory() || each.isFile() || each.isSymbolicLink()))
        add(join(folder, each.name), each.isDirectory());
  }
  return { files, nested };
}

/** Adds entries for those of the files that are ignored, or all of them where there is no git. */
function addUnlisted(tree: Tree, files: readonly string[], tops: readonly string[]): void {
  const entries = readEntries(tree);
  const unlisted = files.filter((path) => !entries.has(path));
  if (unlisted.length === 0) return;
  const isIgnored = tree.workspace.gitDirectory !== undefined;
  const tracked = isIgnored ? listTracked(tree, tops) : new Set();
  for (const path of unlisted)
    if (!tracked.has(path)) entries.set(path, { path, isIgnored, disk: { of: { tree, file: { path }, isIgnored } } });
}

/** At least the tracked files below these paths. A glob asks for each of its matches, so a second call lists them all. */
function listTracked(tree: Tree, tops: readonly string[]): Set<string> {
  if (tree.tracked) return tree.tracked;
  const isWhole = tree.tracked === null || tops.length > mostPathspecs;
  const tracked = new Set(listFromGit(tree, ['--literal-pathspecs', 'ls-files', '-z', '--', ...(isWhole ? [] : tops)]));
  tree.tracked = isWhole ? tracked : null;
  return tracked;
}
