import { lutimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathExists } from '../../system/files.ts';
import { isObstructed } from '../changes/staged-changes.ts';
import { type Backup, versionPath, worktreePath } from './backup.ts';
import { copyFile, isSameFile, preserveFile, removeLeftover, replaceFile, statIfPresent } from './file-copies.ts';
import { mergeVersions } from './merge.ts';

/** In a worktree's git directory. Nothing here is ever deleted by us. */
export const keptFolder = 'agenthooks/kept';

export interface Progress {
  crashed: boolean;
  fixersEnded: boolean;
  restaged: boolean;
  fixersWereCut: boolean;
  /** When the run ended, or 0 if that is not known. What was written later is not a fixer's work. */
  endedAt: number;
}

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
  // Nobody saw what happened to the file since the crash, so a clean merge is no proof of a right one.
  const kept = progress.crashed && !isFixersWork ? keep(backup, path, original) : undefined;
  putBack(merged, file);
  return settled('restored', kept);
}

export function settleExposedFile(backup: Backup, path: string, progress: Progress): Settlement | undefined {
  const file = worktreePath(backup, path);
  if (!progress.fixersWereCut || isObstructed(backup.root, path)) return undefined;
  const original = versionPath(backup, 'original', path);
  if (isSameFile(file, original)) return undefined;
  if (isHalfWritten(file, progress)) return dropFix(backup, path, true);
  return { path, fate: 'superseded', kept: keep(backup, path, original) };
}

function isHalfWritten(file: string, { fixersWereCut, endedAt }: Progress): boolean {
  return fixersWereCut && (statIfPresent(file)?.ctimeMs ?? Number.MAX_VALUE) <= endedAt;
}

function dropFix(backup: Backup, path: string, keepsFix: boolean): Settlement {
  const file = worktreePath(backup, path);
  // What looks like a fixer's work may be someone's edit.
  const kept = keepsFix ? keep(backup, path, file) : undefined;
  putBack(versionPath(backup, 'original', path), file);
  return { path, fate: 'fix-dropped', kept };
}

function putBack(source: string, file: string): void {
  replaceFile(source, file, preserveFile);
  if (!isSameFile(source, file)) throw new Error(`${file} does not match its backup`);
  // With its old time, a build tool that a hook ran on the staged content would take its results for current.
  if (pathExists(file)) lutimesSync(file, new Date(), new Date());
}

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
