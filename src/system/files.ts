import {
  chmodSync,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { debugError } from './debug.ts';
import { errorCode } from './errors.ts';
import { parseJson } from './json.ts';
import { displayPath, makePrivateDirectory } from './paths.ts';

export function readFileIfPresent(path: string): Buffer | undefined {
  // Most files that a hook call looks for are absent, and an exception costs more than a look.
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }) && readFileSync(path));
}

export function readTextIfPresent(path: string): string | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }) && readFileSync(path, 'utf8'));
}

/** Reads a regular file, and gives undefined for anything else or on any error. Reading a pipe could block for ever. */
export function readRegularFile(path: string): string | undefined {
  return unlessUnreadable(() =>
    statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : undefined,
  );
}

/** Reads a file of any size through the buffer `piece`. */
export function readInPieces(file: string | Buffer, piece: Buffer, take: (bytes: Buffer) => void): void {
  const descriptor = openSync(file, 'r');
  try {
    for (let length = readSync(descriptor, piece); length > 0; length = readSync(descriptor, piece)) {
      take(piece.subarray(0, length));
    }
  } finally {
    closeSync(descriptor);
  }
}

/** The names in a directory; none if it is missing. */
export function listDirectory(path: string): string[] {
  return unlessMissing(() => readdirSync(path)) ?? [];
}

/** Reads a JSON file that we wrote. Undefined if it is missing; throws if it is damaged. */
export function readJsonIfPresent<Value>(path: string): Value | undefined {
  const text = readTextIfPresent(path);
  if (text === undefined) return undefined;
  const value = parseJson(text);
  if (value === undefined) throw new Error(`${displayPath(path)} is damaged: it is not complete JSON.`);
  return value as Value;
}

/** As `readJsonIfPresent`, but a damaged file counts as missing. It is for records that can be written again. */
export function readJsonIfWhole<Value>(path: string): Value | undefined {
  const text = readTextIfPresent(path);
  return text === undefined ? undefined : (parseJson(text) as Value | undefined);
}

/** What is at a path, without following a symlink. Undefined if nothing is. */
export function statIfPresent(path: string | Buffer): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

/**
 * A text that changes whenever a file is written, replaced or removed. It leaves out the change time, which also moves
 * with a new hard link or an indexer's attribute.
 */
export function stampOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.mode}`;
}

/** Unlike `existsSync`, true for a dangling symlink. */
export function pathExists(path: string | Buffer): boolean {
  return statIfPresent(path) !== undefined;
}

/** Writes a file so that readers see the old content or the new, never a part. */
export function writeFileAtomically(path: string, content: string | Uint8Array, mode: number): void {
  const temporary = join(dirname(path), `.${basename(path)}.${process.pid}.tmp`);
  try {
    // Whatever has the temporary name goes first. The name is predictable, and a link must not be written through.
    rmSync(temporary, { force: true });
    writeFileSync(temporary, content, { mode, flush: true, flag: 'wx' });
    chmodSync(temporary, mode);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

export function writePrivateFile(path: string, content: string | Uint8Array): void {
  makePrivateDirectory(dirname(path));
  writeFileAtomically(path, content, 0o600);
}

/** Resolves symlinks, also in a path whose last parts do not exist yet. */
export function resolveRealPath(path: string): string {
  const real = unlessMissing(() => realpathSync.native(path));
  if (real !== undefined) return real;
  const parent = resolveRealPath(dirname(path));
  const target = unlessMissing(() => readlinkSync(path));
  return target === undefined ? join(parent, basename(path)) : resolveRealPath(resolve(parent, target));
}

/** Resolves the symlinks in a path's directory. Its last part stays, so a symlink still names itself. */
export function resolveParent(path: string): string {
  return join(resolveRealPath(dirname(path)), basename(path));
}

export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** As `unlessMissing`, but any error gives undefined, and is only traced. */
export function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return unlessMissing(read);
  } catch (error) {
    debugError('reading a file', error);
    return undefined;
  }
}

/**
 * Decodes a file's bytes, and throws if they are not UTF-8. It keeps a BOM, so that the text encodes back to the same
 * bytes.
 */
export function decodeUtf8(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${displayPath(path)} is not UTF-8 text. Save it as UTF-8.`);
  }
}
