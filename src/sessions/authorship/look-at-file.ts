// A file as it is now: what it holds, and when it came to hold that. It only reads files, so the warm worker can do it.
import { type BigIntStats, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { sha1 } from '@noble/hashes/legacy.js';
import { locateOnDisk } from '../../git/changes/file-names.ts';
import { debugError } from '../../system/debug.ts';
import { limit, MiB } from '../../system/limits.ts';

export interface FileVersion {
  /**
   * The id that git gives such a blob, or `missing`. With CRLF line ends, also the id that it has once git has converted
   * them. For a file that was not read, its size and time.
   */
  content: string;
  /** Changes with every write, and so spares a second reading. */
  stamp: string;
  isExecutable: 0 | 1;
  /** The change was made between these two times. */
  earliest: number;
  latest: number;
  /** When it was last seen like this. */
  seenAt: number;
}

/** Looks at a file. `last` is how it was seen before, and `surveyedAt` when git last listed what was deleted. */
type Look = (path: string, last: FileVersion | undefined, surveyedAt: number) => FileVersion;

export const missing = 'missing';

// A file system's clock lags by up to one tick of the kernel's, so two writes this close may get the same time.
const tickMs = 20;

/** Gives a function that looks at files below a root. It reads only so many bytes in all, since a tool call waits. */
export function createLook(root: string, room = limit('lookBytes', MiB)): Look {
  const identify = (file: string | Buffer, stats: BigIntStats): string => {
    if (stats.size <= room && (stats.isFile() || stats.isSymbolicLink())) {
      room -= Number(stats.size);
      const bytes = tryToRead(() => (stats.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer')));
      if (bytes) return listStoredForms(bytes).map(hashBlob).join(' ');
    }
    return `${stats.size}:${stats.mtimeNs}`;
  };
  return (path, last, surveyedAt) => {
    const file = locateOnDisk(root, path);
    const stats = statPath(file);
    const seenAt = Date.now();
    if (!stats || stats.isDirectory()) {
      const existedAt = last?.seenAt ?? surveyedAt;
      const latest = Math.max(existedAt, readDeletionLimit(`${root}/${path}`));
      return { content: missing, stamp: '', isExecutable: 0, earliest: existedAt, latest, seenAt };
    }
    const stamp = `${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}:${stats.ino}`;
    const isSame = last?.stamp === stamp && (last.seenAt > Number(stats.ctimeMs) + tickMs || !isBlobId(last.content));
    return {
      content: isSame ? last.content : identify(file, stats),
      stamp,
      isExecutable: stats.mode & 0o100n ? 1 : 0,
      ...readChangeTime(stats),
      seenAt,
    };
  };
}

export function hashBlob(bytes: Buffer): string {
  return Buffer.from(
    sha1
      .create()
      .update(Buffer.from(`blob ${bytes.length}\0`))
      .update(bytes)
      .digest(),
  ).toString('hex');
}

/** Whether git may store this version as that blob. */
export function holdsBlob({ content }: Pick<FileVersion, 'content'>, id: string): boolean {
  return content.split(' ').includes(id);
}

function listStoredForms(bytes: Buffer): Buffer[] {
  if (!bytes.includes('\r\n') || bytes.includes(0)) return [bytes];
  return [bytes, Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')];
}

function isBlobId(content: string): boolean {
  return !content.includes(':');
}

/** A file system that keeps whole seconds may be FAT, with two. */
function readChangeTime({ ctimeMs, ctimeNs }: BigIntStats): Pick<FileVersion, 'earliest' | 'latest'> {
  return { earliest: Number(ctimeMs), latest: Number(ctimeMs) + (ctimeNs % 1_000_000_000n === 0n ? 2000 : 0) };
}

/** The latest that a path can have been deleted: that changed the nearest directory above it which is still there. */
function readDeletionLimit(path: string): number {
  const stats = statPath(dirname(path));
  return stats ? readChangeTime(stats).latest : readDeletionLimit(dirname(path));
}

function statPath(file: string | Buffer): BigIntStats | undefined {
  return tryToRead(() => lstatSync(file, { bigint: true, throwIfNoEntry: false }));
}

function tryToRead<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    // The model chose the path: it may be too long, unreadable or a loop of links.
    debugError('looking at a file', error);
    return undefined;
  }
}
