import { isFileOnDisk, submoduleMode } from '../changes/changes.ts';
import { type GitOptions, git, gitAsync, splitOnNul, tryGit } from '../run-git.ts';
import { findDependencies } from './dependencies.ts';

/** Where git is run, and how. */
export type GitPlace = Pick<GitOptions, 'cwd' | 'env' | 'timeoutMs'>;

/** How a worktree differs from its HEAD. A path that ends in `/` stands for all that is in a folder or a submodule. */
export interface WorktreeState {
  /** Absent before the first commit. */
  head?: string;
  /** Changed or untracked, apart from dependencies. */
  changed: string[];
  ignored: string[];
  /** Installed packages, which git does not track. */
  dependencies: string[];
}

const statusArgs = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
  ...['--untracked-files=all', '--ignored=matching', '--ignore-submodules=none'],
];
// A changed or an unmerged entry, with its submodule field and its path.
const trackedRecord = /^(?:1 \S+ (\S)(?:\S+ ){6}|u \S+ (\S)(?:\S+ ){8})(.*)$/s;

export async function readWorktreeState(place: GitPlace): Promise<WorktreeState> {
  const records = splitOnNul(await gitAsync(statusArgs, place));
  const list = (mark: string): string[] =>
    records.flatMap((each) => (each.startsWith(mark) ? each.slice(mark.length) : []));
  const tracked = records.flatMap((record) => {
    const [, kind, unmergedKind, path] = trackedRecord.exec(record) ?? [];
    return path === undefined ? [] : (kind ?? unmergedKind) === 'S' ? `${path}/` : path;
  });
  const [untracked, ignored] = [list('? '), list('! ')];
  const dependencies = findDependencies(place.cwd, untracked, ignored);
  const isOwn = (path: string): boolean => !dependencies.some((folder) => `${path}/`.startsWith(`${folder}/`));
  const head = list('# branch.oid ').find((id) => /^\w+$/.test(id));
  return {
    head,
    changed: [...tracked, ...untracked.filter(isOwn)],
    ignored: ignored.filter(isOwn),
    dependencies,
  };
}

/** The paths in which two commits differ. */
export function listDifferences(place: GitPlace, from: string, to: string): string[] {
  const fields = splitOnNul(
    git(['diff-tree', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none', from, to], place),
  );
  return fields.flatMap((path, index) => {
    if (index % 2 === 0) return [];
    return fields[index - 1]?.slice(1).split(' ', 2).includes(submoduleMode) ? `${path}/` : path;
  });
}

/** The files on disk that git was told not to look at, with `--assume-unchanged` or `--skip-worktree`. Any may differ. */
export function listUnwatchedFiles(place: GitPlace): string[] {
  const listing = `\0${git(['ls-files', '-z', '-v'], place)}`;
  return (listing.match(/(?<=\0[a-zS] )[^\0]+/g) ?? []).filter((path) => isFileOnDisk(place.cwd, path));
}

/** Whether a commit shares no history with another and holds none of these files, as on `gh-pages` or in git's notes. */
export function isForeignCommit(place: GitPlace, commit: string, head: string, names: readonly string[]): boolean {
  return (
    git(['ls-tree', commit, '--', ...names], place).length === 0 && !tryGit(['merge-base', commit, head], place).ok
  );
}
