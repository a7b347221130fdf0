import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { debug } from '../../system/debug.ts';
import { pathExists, statIfPresent, writeFileAtomically } from '../../system/files.ts';
import { pluralize } from '../../system/text.ts';
import { exportStagedFiles, type StagedChanges } from '../changes/staged-changes.ts';
import {
  type Backup,
  checkpointVersions,
  type Manifest,
  markMilestone,
  milestonePath,
  versionFolder,
  versionPath,
  worktreePath,
} from './backup.ts';
import { copyFile, isSameFile, preserveFile, replaceFile, startSyncToDisk, syncToDisk } from './file-copies.ts';
import { type Stamps, stampFiles } from './stamps.ts';

interface Hiding extends Pick<Manifest, 'exposed' | 'runId'> {
  staged: StagedChanges;
}

/**
 * Puts the staged content in place of each partly staged file, once the person's version is in the backup and in a
 * checkpoint. If there is anything to save, `meanwhile` is called while we wait for git and the disk.
 */
export async function hideUnstagedWork(
  backup: Backup,
  { staged, exposed, runId }: Hiding,
  meanwhile: () => void,
): Promise<void> {
  const hidden = staged.partial;
  if (hidden.length + exposed.length === 0) return;
  const pending = [exportStagedFiles(backup.root, staged, versionFolder(backup, 'staged'))];
  let stamps: Stamps;
  try {
    stamps = stampFiles(backup, hidden);
    pending.push(...saveOriginals(backup, hidden, exposed).map(startSyncToDisk));
    checkpointOriginals(backup, [...hidden, ...exposed]);
    meanwhile();
  } finally {
    await Promise.allSettled(pending);
  }
  await Promise.all(pending);

  const manifest: Manifest = { runId, hidden, exposed, createdDirectories: findMissingParents(backup, hidden) };
  writeFileAtomically(milestonePath(backup, 'manifest.json'), JSON.stringify(manifest), 0o600);
  syncToDisk(backup.directory);

  for (const [path, stamp] of stamps) {
    if (replaceFile(versionPath(backup, 'staged', path), worktreePath(backup, path), stamp, copyFile)) continue;
    // What was not hidden needs no restoring.
    for (const left of hidden.slice(hidden.indexOf(path))) rmSync(versionPath(backup, 'staged', left));
    throw describeEarlySave(path);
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

export function describeEarlySave(path: string): Error {
  return new Error(`${path} was saved while the commit was starting. Nothing was committed, so try again.`);
}

/** Returns the folders that have yet to reach the disk. */
function saveOriginals(backup: Backup, hidden: readonly string[], exposed: readonly string[]): string[] {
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
  return [...folders];
}

function checkpointOriginals(backup: Backup, paths: readonly string[]): void {
  const reason = "before a commit's hooks";
  // It need not be synced: the backup reaches the disk before any file is hidden, and stays until all are back.
  const id = checkpointVersions(backup, { version: 'original', paths, reason, keeping: 'pinned', isDurable: false });
  if (id !== undefined) markMilestone(backup, 'checkpoint', id);
}

/** The directories that must be made to hold these files, deepest first. */
function findMissingParents(backup: Backup, paths: readonly string[]): string[] {
  const missing = new Set<string>();
  for (const path of paths) {
    for (let parent = dirname(path); !pathExists(worktreePath(backup, parent)); parent = dirname(parent))
      missing.add(parent);
  }
  return [...missing].sort().reverse();
}
