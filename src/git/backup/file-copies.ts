import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fsync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { debugError } from '../../system/debug.ts';
import { stampOf, statIfPresent } from '../../system/files.ts';
import { MiB } from '../../system/limits.ts';

export function changeStamp(path: string): string {
  return stampOf(statIfPresent(path));
}

export function isExecutable(stats: Stats): boolean {
  return (stats.mode & 0o100) !== 0;
}

/** Whether git would see no difference: in kind, executable bit or bytes. Two missing files are the same too. */
export function isSameFile(first: string, second: string): boolean {
  const [one, other] = [statIfPresent(first), statIfPresent(second)];
  if (!one || !other) return one === other;
  if (one.ino === other.ino && one.dev === other.dev) return true;
  if (one.isSymbolicLink() && other.isSymbolicLink()) return readlinkSync(first, 'hex') === readlinkSync(second, 'hex');
  if (!one.isFile() || !other.isFile() || one.size !== other.size) return false;
  return isExecutable(one) === isExecutable(other) && haveSameBytes(first, second, one.size);
}

export function copyFile(source: string, target: string, stats = lstatSync(source)): void {
  makeParent(target);
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source, 'buffer'), target);
  else if (stats.size > MiB) copyFileSync(source, target, constants.COPYFILE_FICLONE);
  else {
    // Copy by hand: `copyFileSync` truncates its target, upon which ext4 sends even a short-lived copy to the disk.
    writeFileSync(target, readFileSync(source), { mode: stats.mode });
    chmodSync(target, stats.mode);
  }
}

/**
 * Saves a file as a hard link where the file system allows one, else as a copy that has reached the disk. A link costs
 * nothing, keeps every attribute, and catches a write by a program that already has the file open.
 */
export function preserveFile(source: string, target: string, stats = lstatSync(source)): void {
  // Link only regular files: for a symlink, macOS would link to what it points at.
  if (stats.isFile() && tryToLink(source, target)) return;
  copyFile(source, target, stats);
  if (stats.isFile()) syncToDisk(target);
}

/**
 * Replaces the target in one step, so it is always the old file or the new one. A missing source removes it. Returns
 * false, and leaves it alone, if it no longer has the `stamp` that it had when the caller looked at it.
 */
export function replaceFile(source: string, target: string, stamp: string, duplicate: typeof copyFile): boolean {
  const stats = statIfPresent(source);
  const temporary = removeLeftover(target);
  if (stats) duplicate(source, temporary, stats);
  const isUnchanged = changeStamp(target) === stamp;
  if (!isUnchanged) removeLeftover(target);
  else if (stats) renameSync(temporary, target);
  else rmSync(target, { force: true });
  return isUnchanged;
}

/** Removes what a crash in `replaceFile` left beside the target, and gives its path. */
export function removeLeftover(target: string): string {
  const temporary = `${dirname(target)}/.agenthooks-swap`;
  if (statIfPresent(temporary)) rmSync(temporary);
  return temporary;
}

export function syncToDisk(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** As `syncToDisk`, while the caller goes on. */
export async function startSyncToDisk(path: string): Promise<void> {
  const descriptor = openSync(path, 'r');
  const error = await new Promise((resolve) => fsync(descriptor, resolve));
  closeSync(descriptor);
  if (error) throw error;
}

function makeParent(path: string): void {
  const parent = dirname(path);
  if (!existsSync(parent)) mkdirSync(parent, { recursive: true });
}

function tryToLink(source: string, target: string): boolean {
  makeParent(target);
  try {
    linkSync(source, target);
    return true;
  } catch (error) {
    debugError('linking a file in place of copying it', error);
    return false;
  }
}

/** Compares in pieces, because a file under git-lfs can be larger than any buffer. */
function haveSameBytes(first: string, second: string, size: number): boolean {
  const [one, other] = [openSync(first, 'r'), openSync(second, 'r')];
  const readPiece = (descriptor: number): Buffer => {
    const piece = Buffer.allocUnsafe(Math.min(size, MiB));
    return piece.subarray(0, readSync(descriptor, piece));
  };
  try {
    for (let done = 0; done < size; done += MiB) if (!readPiece(one).equals(readPiece(other))) return false;
    return true;
  } finally {
    closeSync(one);
    closeSync(other);
  }
}
