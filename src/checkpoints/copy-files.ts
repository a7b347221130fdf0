import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import type { Store } from '../store/store.ts';
import { describeError, errorCode } from '../system/errors.ts';
import { limit, MiB } from '../system/limits.ts';
import { type LeftOutFile, type Manifest, symlinkMode } from './checkpoint.ts';
import { chunkBytes, storeChunk } from './chunks.ts';

export interface FileToSave {
  /** Relative to the worktree. */
  path: string;
  /** The absolute path of a file or symlink to copy, or its content. A mode of git's will do, a symlink's too. */
  source: string | { bytes: Buffer; mode: number } | FilePart;
  version?: 'staged';
}

/** Content that is a stretch of an open file. */
interface FilePart {
  descriptor: number;
  offset: number;
  size: number;
  mode: number;
}

/** A file could not be read, so another archive would do no better. */
export class SourceError extends Error {}

interface OpenSource {
  mode: number;
  size: number;
  /** The chunk that starts here. It is valid until the next read. */
  read(start: number): Uint8Array;
  close?(): void;
}

// Without O_NONBLOCK, opening a FIFO would wait for ever.
const readFlags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

let readBuffer: Buffer | undefined;

/** Stores the files' contents. Within limits, earlier files come first, and one that has vanished is passed over. */
export function copyFiles(store: Store, files: readonly FileToSave[], isLimited: boolean): Manifest {
  const manifest: Manifest = { files: [], leftOut: [] };
  const admit = isLimited ? createAllowance() : undefined;
  for (const { path, source, version } of files) {
    let opened: OpenSource;
    try {
      opened = openSource(source);
    } catch (error) {
      if (!isLimited) throw new SourceError(`cannot save a checkpoint of ${path}: ${describeError(error)}.`);
      if (errorCode(error) !== 'ENOENT') manifest.leftOut.push({ path, why: 'unreadable' });
      continue;
    }
    try {
      const why = admit?.(opened.size);
      if (why) manifest.leftOut.push({ path, why });
      else manifest.files.push({ path, version, mode: opened.mode, ...storeContent(store, opened) });
    } finally {
      opened.close?.();
    }
  }
  return manifest;
}

/** Gives a function that takes room for a file of some size, or says why there is none. */
export function createAllowance(): (size: number) => LeftOutFile['why'] | undefined {
  const largestFile = limit('checkpointFileBytes', 20 * MiB);
  let [bytesLeft, filesLeft] = [limit('checkpointBytes', 100 * MiB), limit('checkpointFiles', 20_000)];
  return (size) => {
    if (size > largestFile) return 'too-large';
    if (size > bytesLeft || filesLeft === 0) return 'checkpoint-full';
    bytesLeft -= size;
    filesLeft--;
    return undefined;
  };
}

function storeContent(store: Store, source: OpenSource): { size: number; chunks: number[] } {
  const chunks: number[] = [];
  let size = 0;
  while (size < source.size) {
    const bytes = source.read(size);
    if (bytes.length === 0) break;
    chunks.push(storeChunk(store, bytes));
    size += bytes.length;
  }
  return { size, chunks };
}

function openSource(source: FileToSave['source']): OpenSource {
  if (typeof source === 'string') return openFile(source);
  return 'bytes' in source ? openBytes(source.bytes, source.mode) : openPart(source);
}

function openBytes(bytes: Buffer, mode: number): OpenSource {
  return { mode: toSavedMode(mode), size: bytes.length, read: (start) => bytes.subarray(start, start + chunkBytes) };
}

function openPart({ descriptor, offset, size, mode }: FilePart): OpenSource {
  readBuffer ??= Buffer.allocUnsafe(chunkBytes);
  const buffer = readBuffer;
  const read = (start: number): Uint8Array =>
    buffer.subarray(0, readSync(descriptor, buffer, 0, Math.min(chunkBytes, size - start), offset + start));
  return { mode: toSavedMode(mode), size, read };
}

function toSavedMode(mode: number): number {
  return (mode & constants.S_IFMT) === symlinkMode ? symlinkMode : mode & 0o777;
}

function openFile(path: string): OpenSource {
  let descriptor: number;
  try {
    descriptor = openSync(path, readFlags);
  } catch (error) {
    if (errorCode(error) !== 'ELOOP') throw error;
    return openBytes(readlinkSync(path, 'buffer'), symlinkMode);
  }
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) {
    closeSync(descriptor);
    throw new Error('it is not a file');
  }
  return {
    ...openPart({ descriptor, offset: 0, size: stats.size, mode: stats.mode }),
    close: () => closeSync(descriptor),
  };
}
