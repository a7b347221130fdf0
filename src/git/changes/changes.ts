import { statIfPresent } from '../../system/files.ts';
import { git, splitOnNul } from '../run-git.ts';
import { locateOnDisk } from './file-names.ts';

/** Paths relative to the root of the worktree. Submodules are in neither list. */
export interface Changes {
  files: string[];
  /** Changed, but with no file to hand to a command: deleted, renamed away or outside a sparse checkout. */
  deleted: string[];
  /** Those of `deleted` that are staged, but whose path cannot be given to a command. */
  unreachable?: string[];
  /** Those that git records as symlinks. Where this is absent, the worktree is what counts. */
  links?: string[];
  /** Those that a merge commit takes, as they are, from one of its parents. */
  merged?: string[];
}

export const submoduleMode = '160000';
export const linkMode = '120000';
export const absentMode = '000000';

const rawFormat = ['-r', '-z', '--raw', '--no-renames', '--no-commit-id', '--root'];

export function changesBetween(root: string, from: string, to: string): Changes {
  const revisions = [isNullId(from) ? emptyTree(root) : from, to];
  return parseRawDiff(git(['diff-tree', ...rawFormat, ...revisions, '--'], { cwd: root }));
}

/** The files that one commit changes. For a merge, all that it brought to its first parent. */
export function changesOfHead(root: string, head = 'HEAD'): Changes {
  return parseRawDiff(git(['diff-tree', ...rawFormat, '--diff-merges=first-parent', head, '--'], { cwd: root }));
}

/**
 * The files that these commits change: ids, a line each, newest first. For a merge, what differs from all its parents.
 */
export function changesOfCommits(root: string, commits: string): Changes {
  return parseRawDiff(git(['diff-tree', ...rawFormat, '-c', '--stdin'], { cwd: root, input: commits }));
}

/** The files that `git ls-files` lists with these options. */
export function listFiles(root: string, options: readonly string[]): Changes {
  const paths = splitOnNul(git(['--literal-pathspecs', 'ls-files', '-z', ...options], { cwd: root }));
  return keepFilesOnDisk(root, { files: [...new Set(paths)].sort(), deleted: [] });
}

/** Moves the files that are not on disk to `deleted`. It leaves `links` out, since the worktree is then what counts. */
export function keepFilesOnDisk(root: string, { files, deleted, unreachable, merged }: Changes): Changes {
  const { present = [], missing = [] } = Object.groupBy(files, (path) =>
    isFileOnDisk(root, path) ? 'present' : 'missing',
  );
  return { files: present, deleted: [...deleted, ...missing], unreachable, merged };
}

export function isFileOnDisk(root: string, path: string): boolean {
  return statIfPresent(locateOnDisk(root, path))?.isDirectory() === false;
}

export function isNullId(id: string): boolean {
  return /^0+$/.test(id);
}

export function emptyTree(root: string): string {
  return git(['hash-object', '-t', 'tree', '/dev/null'], { cwd: root }).toString().trim();
}

/** Reads `--raw` records: a colon and a mode for each parent, the resulting mode, ids and status; then the path. */
function parseRawDiff(output: Buffer): Changes {
  const fields = splitOnNul(output);
  const newest = new Map<string, 'file' | 'deleted' | 'submodule'>();
  const links: string[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [record = '', path = ''] = fields.slice(index, index + 2);
    if (newest.has(path)) continue;
    const parents = record.lastIndexOf(':') + 1;
    const modes = record.slice(parents).split(' ');
    if (modes[parents] === linkMode) links.push(path);
    const isGone = modes[parents] === absentMode;
    if (modes[isGone ? 0 : parents] === submoduleMode) newest.set(path, 'submodule');
    else newest.set(path, isGone ? 'deleted' : 'file');
  }
  const { file = [], deleted = [] } = Object.groupBy([...newest.keys()].sort(), (path) => newest.get(path) ?? 'file');
  return { files: file, deleted, links };
}
