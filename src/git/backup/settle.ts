import { lutimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathExists } from '../../system/files.ts';
import { isObstructed } from '../changes/staged-changes.ts';
import { type Backup, versionPath, worktreePath } from './backup.ts';
import { copyFile, isSameFile, preserveFile, removeLeftover, replaceFile, statIfPresent } from './file-copies.ts';
import { mergeVersions } from './merge.ts';

/** Holds versions of files that were set aside, in a worktree's git directory. We never delete anything in it. */
export const keptFolder = 'agenthooks/kept';

/** How far the run came. */
export interface Progress {
  crashed: boolean;
  fixersEnded: boolean;
  restaged: boolean;
  fixersWereCut: boolean;
  /** When the run ended, or 0 if that is not known. What was written later is not a fixer's work. */
  endedAt: number;
}

/** What became of one file that the run had changed. */
export interface Settlement {
  path: string;
  /**
   * - `restored`: the person's work is in the file, with any other change merged in.
   * - `fix-dropped`: the file is the person's, byte for byte, without what a fixer did.
   * - `superseded`: the file keeps a newer edit, which conflicts with the person's work.
   */
  fate: 'restored' | 'fix-dropped' | 'superseded';
  /** Where the version that is no longer in the file can be found, unless the index has it. */
  kept?: string;
}

/** Gives one hidden file back. Whatever this overwrites, or cannot put back, exists somewhere else afterwards. */
export async function settleHiddenFile(backup: Backup, path: string, progress: Progress) {
  const file = worktreePath(backup, path);
  const original = versionPath(backup, 'original', path);
  const settled = (fate: Settlement['fate'], kept?: string): Settlement => ({ path, fate, kept });
  if (isObstructed(backup.root, path)) return settled('superseded', keep(backup, path, original));
  removeLeftover(file);
  if (isSameFile(file, original)) return undefined;
  if (isSameFile(file, versionPath(backup, 'staged', path))) {
    putBack(original, file);
    return settled('restored');
  }
  if (isHalfWritten(file, progress)) return dropFix(backup, path, true);

  const fixed = versionPath(backup, 'fixed', path);
  const isFixersWork = progress.fixersEnded && isSameFile(file, fixed) && (pathExists(fixed) || !progress.crashed);
  const before = changeStamp(file);
  const merges = await mergeVersions(backup, path, file);
  if (changeStamp(file) !== before) return settled('superseded', keep(backup, path, original));
  if (!merges) {
    return isFixersWork
      ? dropFix(backup, path, !progress.restaged)
      : settled('superseded', keep(backup, path, original));
  }
  const merged = versionPath(backup, 'merged', path);
  if (isSameFile(file, merged)) return undefined;
  // After a crash, set the person's version aside too. Nobody saw the edits since, so a clean merge may still be wrong.
  const kept = progress.crashed && !isFixersWork ? keep(backup, path, original) : undefined;
  putBack(merged, file);
  return settled('restored', kept);
}

/** Settles a file that was saved and not hidden. There is work only if the fixers were cut off. */
export function settleExposedFile(backup: Backup, path: string, progress: Progress): Settlement | undefined {
  const file = worktreePath(backup, path);
  if (!progress.fixersWereCut || isObstructed(backup.root, path)) return undefined;
  const original = versionPath(backup, 'original', path);
  if (isSameFile(file, original)) return undefined;
  if (isHalfWritten(file, progress)) return dropFix(backup, path, true);
  return { path, fate: 'superseded', kept: keep(backup, path, original) };
}

/** Whether the last write to the file may be that of a fixer that was cut off. */
function isHalfWritten(file: string, { fixersWereCut, endedAt }: Progress): boolean {
  return fixersWereCut && (statIfPresent(file)?.ctimeMs ?? Number.MAX_VALUE) <= endedAt;
}

/** Puts the person's version back in place of a fixer's. */
function dropFix(backup: Backup, path: string, keepsFix: boolean): Settlement {
  const file = worktreePath(backup, path);
  // Set the file aside first, since what looks like a fixer's work may be someone's edit.
  const kept = keepsFix ? keep(backup, path, file) : undefined;
  putBack(versionPath(backup, 'original', path), file);
  return { path, fate: 'fix-dropped', kept };
}

function putBack(source: string, file: string): void {
  replaceFile(source, file, preserveFile);
  if (!isSameFile(source, file)) throw new Error(`${file} does not match its backup`);
  // Touch it. With its old time, a build tool that a hook ran on the staged content would take its results for current.
  if (pathExists(file)) lutimesSync(file, new Date(), new Date());
}

/** Copies a version to the folder of kept files, and returns the copy's path. */
function keep(backup: Backup, path: string, source: string): string | undefined {
  if (!pathExists(source)) return undefined;
  const run = `${new Date().toISOString().slice(0, 10)}-${basename(backup.directory).split('_').at(-1)}`;
  const kept = join(backup.gitDirectory, keptFolder, run, path);
  copyFile(source, kept);
  return kept;
}

function changeStamp(file: string): string {
  const stats = statIfPresent(file);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}
