// Goes through the files below a directory that a program would reach, within a bound.
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { findWorktreeRoot, inspect, listEntries, readSmallFile } from '../programs/disk.ts';
import { namesPath } from '../programs/name-filters.ts';
import type { Reach } from './step.ts';

/** The folders that are never searched. They hold most of a project's files, and none that it wrote. */
const unentered = /^(?:node_modules|\.git|\.venv|__pycache__)$/;

/** The wanted paths that the reach takes in, nearest first. Each directory entry costs one from `budget`. */
export function* walkBelow(
  root: string,
  reach: Reach,
  isWanted: (path: string, isDirectory: boolean) => boolean,
  budget: { entries: number },
): Generator<string> {
  const isIgnored = createIgnoreTest(root);
  const isTracked = createIndexTest(root);
  const directories = [root];
  for (const directory of directories) {
    if (budget.entries <= 0) return;
    for (const entry of reach.enters?.(directory) === false ? [] : listEntries(directory)) {
      if (--budget.entries < 0) return;
      const path = `${directory === '/' ? '' : directory}/${entry.name}`;
      const isDirectory = entry.isDirectory();
      if (reach.skipsHidden && entry.name.startsWith('.') && !reach.insists?.(path)) continue;
      const isSkipped = (): boolean => reach.skipsIgnored === true && !reach.insists?.(path) && isIgnored(path);
      // Ignore rules are slow to try, so only the top directories and the wanted files are tried.
      if (isDirectory && !unentered.test(entry.name) && !(directory === root && isSkipped())) directories.push(path);
      if (!isWanted(path, isDirectory) || reach.admits?.(path) === false || isSkipped()) continue;
      if (!reach.skipsUntracked || isTracked(path)) yield path;
    }
  }
}

/** Whether a `.gitignore` or `info/exclude` leaves out a path, or a directory between it and `root`. */
function createIgnoreTest(root: string): (path: string) => boolean {
  const rules = new Map<string, string[]>();
  const readRules = (directory: string): string[] => {
    const known = rules.get(directory);
    if (known) return known;
    const texts = ['.git/info/exclude', '.gitignore'].map((name) => readSmallFile(join(directory, name)) ?? '');
    const lines = texts.join('\n').match(/^[^#\s](?:.*\S)?/gm) ?? [];
    rules.set(directory, lines);
    return lines;
  };
  const isIgnored = (path: string): boolean => {
    const top = findWorktreeRoot(dirname(path));
    if (path === root || top === undefined) return false;
    if (isIgnored(dirname(path))) return true;
    for (let directory = dirname(path); ; directory = dirname(directory)) {
      const rule = readRules(directory).findLast(
        (line) =>
          namesPath(line.replace(/^!/, ''), relative(directory, path)) &&
          (!line.endsWith('/') || inspect(path)?.isDirectory()),
      );
      if (rule || directory === top) return rule !== undefined && !rule.startsWith('!');
    }
  };
  return isIgnored;
}

/** Whether git's index has a path. True where in doubt: in a linked worktree, or with the compressed version 4. */
function createIndexTest(root: string): (path: string) => boolean {
  let index: Buffer | undefined;
  return (path) => {
    const top = findWorktreeRoot(root) ?? root;
    const file = join(top, '.git/index');
    index ??= inspect(file)?.isFile() ? readFileSync(file) : undefined;
    return !index || index[7] === 4 || index.includes(`${relative(top, path)}\0`);
  };
}
