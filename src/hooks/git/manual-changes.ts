import { relative, resolve } from 'node:path';
import {
  type Changes,
  changesBetween,
  isFileOnDisk,
  isNullId,
  keepFilesOnDisk,
  listFiles,
} from '../../git/changes/changes.ts';
import { locateOnDisk } from '../../git/changes/file-names.ts';
import { listPushedChanges } from '../../git/changes/pushed-changes.ts';
import { readStagedChanges } from '../../git/changes/staged-changes.ts';
import { readHeadCommit } from '../../git/repository/history.ts';
import { askGit } from '../../git/run-git.ts';
import { isGitEvent } from '../../protocol/event-names.ts';
import { usageError } from '../../system/errors.ts';
import { pathExists, resolveParent } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import { listEventChanges, noChanges } from './event-changes.ts';

/** Paths as typed, from the current directory. A directory stands for the files in it that git does not ignore. */
export function listNamedFiles(root: string, typed: readonly string[]): Changes {
  const paths = typed.map((name) => {
    const path = resolveParent(resolve(name));
    if (!pathExists(locateOnDisk(root, relative(root, path))))
      throw usageError(`--files expects paths that exist, and got "${name}".`);
    if (!isInside(root, path)) throw usageError(`--files expects paths inside ${root}, and got "${name}".`);
    return relative(root, path) || '.';
  });
  const { files = [], directories } = Object.groupBy(paths, (path) =>
    isFileOnDisk(root, path) ? 'files' : 'directories',
  );
  const inside = directories && listFiles(root, ['--cached', '--others', '--exclude-standard', '--', ...directories]);
  return { files: [...new Set([...files, ...(inside?.files ?? [])])], deleted: [] };
}

/**
 * The commit that `to` names, and what it has changed since it forked from `from`. Where a shallow clone hides the fork,
 * that is all in which the two differ. An id of zeros, which CI gives for a new branch, stands for no commit.
 */
export function listRangeChanges(root: string, from: string, to: string): { commit: string; changes: Changes } {
  const read = (...args: string[]): string => askGit(args, root);
  const findCommit = (flag: string, name: string): string => {
    const id = read('rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`);
    if (id) return id;
    const isShallow = read('rev-parse', '--is-shallow-repository') === 'true';
    throw usageError(
      `${flag} expects a commit, and got "${name}".${isShallow ? ' This clone is shallow, so fetch it first.' : ''}`,
    );
  };
  const commit = findCommit('--to-ref', to);
  const start = from.length >= 40 && isNullId(from) ? from : findCommit('--from-ref', from);
  return { commit, changes: changesBetween(root, read('merge-base', start, commit) || start, commit) };
}

/** The files that an event would be about if it fired now. */
export async function listLikelyChanges(root: string, event: string, args: readonly string[]): Promise<Changes> {
  if (event === 'pre-push') return listUnpushedChanges(root, args);
  if (isGitEvent(event)) return listEventChanges(root, { event, args, stdin: '' });
  const lists = [await readStagedChanges(root), listFiles(root, ['--modified', '--others', '--exclude-standard'])];
  const uncommitted = new Set(lists.flatMap(({ files, deleted }) => [...files, ...deleted]));
  return keepFilesOnDisk(root, { files: [...uncommitted].sort(), deleted: [] });
}

/** The files of the commits that a push of HEAD would send. The first of git's arguments names the remote. */
export function listUnpushedChanges(root: string, args: readonly string[]): Changes {
  const localId = readHeadCommit(root);
  return localId ? listPushedChanges(root, [{ localId, remoteId: '0' }], args[0]) : noChanges;
}
