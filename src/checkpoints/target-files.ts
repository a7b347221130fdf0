// Compares and writes a checkpoint's files in some directory, without ever leaving that directory.
import {
  closeSync,
  fchmodSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Store } from '../store/store.ts';
import { stampOf } from '../system/files.ts';
import { readContent, type SavedFile, symlinkMode } from './checkpoint.ts';

// HFS+ ignores these characters in a name, so with them `.git` has other spellings.
const ignoredCharacters = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/** Something that we may not replace is where a file or one of its folders would be. */
export class Obstacle extends Error {}

/** The file or symlink at a stored path, if there is one. Throws if the path is unsafe, or obstructed. */
export function inspectTarget(root: string, path: string): Stats | undefined {
  const names = path.split('/');
  if (names.some((name) => /^(\.{0,2}|\.git)$/i.test(name.replace(ignoredCharacters, ''))))
    throw new Error('its path leads outside the directory, or into .git');
  for (let depth = 1; depth < names.length; depth++) {
    const folder = names.slice(0, depth).join('/');
    const stats = lstatSync(join(root, folder), { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isDirectory()) throw new Obstacle(`${folder} is now a ${stats.isSymbolicLink() ? 'symlink' : 'file'}`);
  }
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (stats && !stats.isFile() && !stats.isSymbolicLink())
    throw new Obstacle(`it is now a ${stats.isDirectory() ? 'directory' : 'special file'}`);
  return stats;
}

/** Whether what `inspectTarget` found has the saved file's kind, mode and bytes. */
export function matchesTarget(store: Store, file: SavedFile, root: string, stats: Stats | undefined): boolean {
  if (!stats || (stats.isSymbolicLink() ? symlinkMode : stats.mode & 0o777) !== file.mode) return false;
  const target = join(root, file.path);
  if (file.mode === symlinkMode) return readlinkSync(target, 'buffer').equals(readLinkTarget(store, file));
  if (stats.size !== file.size) return false;
  const descriptor = openSync(target, 'r');
  try {
    for (const saved of readContent(store, file)) {
      const present = Buffer.allocUnsafe(saved.length);
      if (readSync(descriptor, present) !== saved.length || !present.equals(saved)) return false;
    }
    return true;
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Puts a saved file in its place in one step, so a symlink there is replaced and not followed. Throws unless the place
 * still holds what is `expected`, since anything newer is in no checkpoint.
 */
export function writeTarget(store: Store, file: SavedFile, root: string, expected?: Stats): void {
  const checkUnchanged = (): void => {
    if (stampOf(inspectTarget(root, file.path)) !== stampOf(expected)) throw new Error('it changed during the restore');
  };
  checkUnchanged();
  const target = join(root, file.path);
  mkdirSync(dirname(target), { recursive: true });
  const temporary = join(dirname(target), `.agenthooks-restore-${process.pid}-${process.hrtime.bigint()}`);
  try {
    if (file.mode === symlinkMode) symlinkSync(readLinkTarget(store, file), temporary);
    else writeNewFile(temporary, readContent(store, file), file.mode & 0o777);
    checkUnchanged();
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function writeNewFile(path: string, content: Iterable<Uint8Array>, mode: number): void {
  const descriptor = openSync(path, 'wx', 0o600);
  try {
    for (const bytes of content) writeFileSync(descriptor, bytes);
    fchmodSync(descriptor, mode);
  } finally {
    closeSync(descriptor);
  }
}

function readLinkTarget(store: Store, file: SavedFile): Buffer {
  return Buffer.concat([...readContent(store, file)]);
}
