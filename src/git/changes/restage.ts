import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { debug } from '../../system/debug.ts';
import { limit, MiB } from '../../system/limits.ts';
import { sleepSync } from '../../system/stdio.ts';
import { pluralize } from '../../system/text.ts';
import { preserveFile } from '../backup/file-copies.ts';
import { git, joinWithNul, outputOf, splitOnNul, tryGit } from '../run-git.ts';
import type { Worktree } from '../workspace.ts';
import type { StagedChanges } from './staged-changes.ts';

/** The index that git commits from under `commit -a` and `commit <paths>`. Git drops it if the commit fails. */
export function findTemporaryIndex({ root, gitDirectory }: Worktree): string | undefined {
  const index = process.env.GIT_INDEX_FILE && resolve(root, process.env.GIT_INDEX_FILE);
  return index && index !== join(gitDirectory, 'index') ? index : undefined;
}

interface Restaging {
  paths: readonly string[];
  flagged: StagedChanges['flagged'];
  /** A directory in which to keep the index as it was. */
  scratch: string;
  /** Those of the paths that someone has written to since the fixers ended. */
  listSaved: () => string[];
}

/**
 * Stages the worktree's content of these paths for the commit in progress. Returns those that were saved meanwhile: git
 * may have read such a save, so their entries are put back as they were.
 */
export function restage(worktree: Worktree, { paths, flagged, scratch, listSaved }: Restaging): string[] {
  const wanted = new Set(paths);
  const flags = Object.entries(flagged).map(([flag, all]) => ({ flag, paths: all.filter((path) => wanted.has(path)) }));
  let saved: string[] = [];
  for (const index of indexesToUpdate(worktree)) {
    // A git that was stopped has removed its temporary index. Writing it again would leave the repository locked.
    if (!existsSync(index)) throw new Error('git stopped before the fixes could be staged');
    // Git never writes an index in place, so a link keeps it.
    const earlier = join(scratch, basename(index));
    preserveFile(index, earlier);
    for (const { flag, paths } of flags) updateIndex(worktree, index, [`--no-${flag}`, '--stdin'], paths);
    try {
      updateIndex(worktree, index, ['--add', '--remove', '--stdin'], paths);
      saved = listSaved();
      updateIndex(worktree, index, ['--index-info'], listEntries(worktree, earlier, saved));
    } finally {
      for (const { flag, paths } of flags) updateIndex(worktree, index, [`--${flag}`, '--stdin'], paths);
    }
    debug(`restaged ${pluralize(paths.length, 'file')} in ${basename(index)}`);
  }
  return saved;
}

/** These paths' entries in an index, as `--index-info` reads them. */
function listEntries({ root }: Worktree, index: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const entries = git(['ls-files', '--stage', '-z'], { cwd: root, env: { ...process.env, GIT_INDEX_FILE: index } });
  return splitOnNul(entries).filter((entry) => paths.includes(entry.slice(entry.indexOf('\t') + 1)));
}

function indexesToUpdate(worktree: Worktree): string[] {
  const index = findTemporaryIndex(worktree) ?? join(worktree.gitDirectory, 'index');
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
