import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { debug } from '../../system/debug.ts';
import { limit, MiB } from '../../system/limits.ts';
import { sleepSync } from '../../system/stdio.ts';
import { pluralize } from '../../system/text.ts';
import type { Backup } from '../backup/backup.ts';
import { preserveFile } from '../backup/file-copies.ts';
import { git, joinWithNul, outputOf, splitOnNul, tryGit } from '../run-git.ts';
import type { Worktree } from '../workspace.ts';
import type { StagedChanges } from './staged-changes.ts';
import { findTemporaryIndex } from './temporary-index.ts';

type Flagged = StagedChanges['flagged'];

/** Keeps each index as it is now, for `takeBackEntries`. Git never writes one in place, so a link is enough. */
export function keepIndexes(backup: Backup): void {
  for (const index of listIndexes(backup)) preserveFile(index, keptPath(backup, index));
}

/** Stages the worktree's content of these paths for the commit in progress. */
export function restage(worktree: Worktree, paths: readonly string[], flagged: Flagged): void {
  editIndexes(worktree, paths, flagged, (index) => {
    updateIndex(worktree, index, ['--add', '--remove', '--stdin'], paths);
    debug(`restaged ${pluralize(paths.length, 'file')} in ${basename(index)}`);
  });
}

/** Gives these paths the entries that they had in the kept indexes, whether we or a fixer has staged them since. */
export function takeBackEntries(backup: Backup, paths: readonly string[], flagged: Flagged): void {
  editIndexes(backup, paths, flagged, (index) =>
    updateIndex(backup, index, ['--index-info'], listEntries(backup, keptPath(backup, index), paths)),
  );
}

function keptPath({ directory }: Backup, index: string): string {
  return join(directory, basename(index));
}

/** Calls `edit` for each index, while these paths are without the flags that make git ignore their changes. */
function editIndexes(
  worktree: Worktree,
  paths: readonly string[],
  flagged: Flagged,
  edit: (index: string) => void,
): void {
  const wanted = new Set(paths);
  const flags = Object.entries(flagged).map(([flag, all]) => ({ flag, paths: all.filter((path) => wanted.has(path)) }));
  for (const index of listIndexes(worktree)) {
    for (const { flag, paths } of flags) updateIndex(worktree, index, [`--no-${flag}`, '--stdin'], paths);
    try {
      edit(index);
    } finally {
      for (const { flag, paths } of flags) updateIndex(worktree, index, [`--${flag}`, '--stdin'], paths);
    }
  }
}

/** These paths' entries in an index, as `--index-info` reads them. */
function listEntries({ root }: Worktree, index: string, paths: readonly string[]): string[] {
  const entries = git(['ls-files', '--stage', '-z'], { cwd: root, env: { ...process.env, GIT_INDEX_FILE: index } });
  return splitOnNul(entries).filter((entry) => paths.includes(entry.slice(entry.indexOf('\t') + 1)));
}

function listIndexes(worktree: Worktree): string[] {
  const index = findTemporaryIndex(worktree) ?? join(worktree.gitDirectory, 'index');
  // A git that was stopped has removed its temporary index. Writing it again would leave the repository locked.
  if (!existsSync(index)) throw new Error('git stopped before the fixes could be staged');
  // `commit <paths>` has a second index, `index.lock`, which becomes the real one once the commit is made.
  return basename(index).startsWith('next-index-') ? [index, join(worktree.gitDirectory, 'index.lock')] : [index];
}

function updateIndex({ root }: Worktree, index: string, options: string[], lines: readonly string[]): void {
  if (lines.length === 0) return;
  // Turn hooks off, since writing an index fires `post-index-change`.
  const args = ['-c', 'core.hooksPath=/dev/null', 'update-index', '-z', ...options];
  // Keep glibc from handing zlib's buffers back to the kernel after each file, only to fault them in again.
  const env = { MALLOC_TRIM_THRESHOLD_: String(8 * MiB), ...process.env, GIT_INDEX_FILE: index };
  const request = { cwd: root, input: joinWithNul(lines), env };
  const deadline = Date.now() + limit('indexLockWaitMs', 3000);
  let result = tryGit(args, request);
  // Try again while the index is locked: an editor's or an agent's `git status` holds the lock for a moment.
  while (!result.ok && result.stderr.includes(`${index}.lock`) && Date.now() < deadline) {
    sleepSync(50);
    result = tryGit(args, request);
  }
  outputOf(args, result);
}
