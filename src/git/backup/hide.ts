import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { debug } from '../../system/debug.ts';
import { pathExists, writeFileAtomically } from '../../system/files.ts';
import { pluralize } from '../../system/text.ts';
import type { StagedChanges } from '../changes/staged-changes.ts';
import { joinWithNul, outputOf, startGit } from '../run-git.ts';
import {
  type Backup,
  type Manifest,
  type Milestone,
  milestonePath,
  versionFolder,
  versionPath,
  worktreePath,
} from './backup.ts';
import { copyFile, isSameFile, preserveFile, replaceFile, statIfPresent, syncToDisk } from './file-copies.ts';

interface Hiding extends Pick<Manifest, 'exposed' | 'runId'> {
  staged: StagedChanges;
}

/**
 * Puts the staged content in place of each partly staged file, once the person's version is safe on disk.
 * If there is anything to save, `meanwhile` is called while git is being waited for.
 */
export async function hideUnstagedWork(
  backup: Backup,
  { staged, exposed, runId }: Hiding,
  meanwhile: () => void,
): Promise<void> {
  const hidden = staged.partial;
  if (hidden.length + exposed.length === 0) return;
  const exporting = exportStagedContent(backup, staged);
  try {
    saveOriginals(backup, hidden, exposed);
    meanwhile();
  } finally {
    await exporting;
  }

  const manifest: Manifest = { runId, hidden, exposed, createdDirectories: findMissingParents(backup, hidden) };
  writeFileAtomically(milestonePath(backup, 'manifest.json'), JSON.stringify(manifest), 0o600);
  syncToDisk(backup.directory);

  for (const path of hidden) {
    if (!isSameFile(worktreePath(backup, path), versionPath(backup, 'original', path))) {
      throw new Error(`${path} changed while it was being backed up. Try again.`);
    }
    replaceFile(versionPath(backup, 'staged', path), worktreePath(backup, path), copyFile);
  }
  debug(`backup: hid the unstaged changes of ${pluralize(hidden.length, 'file')}, and saved ${exposed.length} more`);
}

/** Saves what the fixers made of the hidden files, to tell it from later edits. Returns those that they left alone. */
export function recordFixes(backup: Backup, hidden: readonly string[]): Set<string> {
  const untouched = new Set<string>();
  for (const path of hidden) {
    const file = worktreePath(backup, path);
    if (isSameFile(file, versionPath(backup, 'staged', path))) untouched.add(path);
    else if (statIfPresent(file)?.isDirectory() === false) copyFile(file, versionPath(backup, 'fixed', path));
  }
  markMilestone(backup, 'fixers-ended');
  return untouched;
}

export function markMilestone(backup: Backup, milestone: Milestone): void {
  writeFileSync(milestonePath(backup, milestone), '');
}

function saveOriginals(backup: Backup, hidden: readonly string[], exposed: readonly string[]): void {
  const originalOf = (path: string): string => versionPath(backup, 'original', path);
  for (const path of exposed) copyFile(worktreePath(backup, path), originalOf(path));
  const folders = new Set<string>();
  for (const path of hidden) {
    const [file, original] = [worktreePath(backup, path), originalOf(path)];
    const stats = statIfPresent(file);
    if (!stats) continue;
    preserveFile(file, original, stats);
    folders.add(dirname(original));
  }
  for (const folder of folders) syncToDisk(folder);
}

/** Has git write the `staged` versions, so that they get the line endings, filters and modes of a checkout. */
async function exportStagedContent(backup: Backup, { partial, flagged }: StagedChanges): Promise<void> {
  if (partial.length === 0) return;
  const options = flagged['skip-worktree'].length > 0 ? ['--ignore-skip-worktree-bits'] : [];
  const args = ['checkout-index', `--prefix=${versionFolder(backup, 'staged')}/`, ...options, '-z', '--stdin'];
  outputOf(args, await startGit(args, { cwd: backup.root, input: joinWithNul(partial) }));
}

function findMissingParents(backup: Backup, paths: readonly string[]): string[] {
  const missing = new Set<string>();
  for (const path of paths) {
    for (let parent = dirname(path); !pathExists(worktreePath(backup, parent)); parent = dirname(parent))
      missing.add(parent);
  }
  return [...missing].sort().reverse();
}
