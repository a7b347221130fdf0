import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { locateOnDisk } from '../../../git/changes/file-names.ts';
import { debugError } from '../../../system/debug.ts';
import { readInPieces, statIfPresent } from '../../../system/files.ts';
import { limit, MiB } from '../../../system/limits.ts';

/** A file at one moment. One that was too large to keep has a hash, or else only its `stats`, in place of its bytes. */
export interface FileVersion {
  /** Absent where there is no file or symlink. */
  stats?: Stats;
  /** For a symlink, where it points. */
  bytes?: Buffer;
  hash?: string;
  /** It was last written so long ago that another write cannot get the same change time. */
  isOld?: boolean;
}

/** What a fixer changed, and where to find each file as it was before. */
export interface Fix {
  changed: string[];
  /** A changed file that is not here was as in `head`, or did not exist. */
  before: ReadonlyMap<string, FileVersion>;
  head: string | undefined;
}

/** How long a file system may give two writes the same time. One that keeps whole seconds may be FAT, with two. */
export function clockTickMs({ ctimeMs }: Stats): number {
  return ctimeMs % 1000 === 0 ? 2000 : 20;
}

/** Reads files into memory, as far as the limits allow. */
export function readVersions(
  root: string,
  paths: Iterable<string>,
  { hashesLargeFiles }: { hashesLargeFiles: boolean },
): Map<string, FileVersion> {
  const versions = new Map<string, FileVersion>();
  const now = Date.now();
  const fileBytes = limit('fixFileBytes', 8 * MiB);
  let room = 128 * MiB;
  for (const path of paths) {
    const file = locateOnDisk(root, path);
    const stats = statFile(file);
    const version: FileVersion = { stats, isOld: stats && stats.ctimeMs < now - clockTickMs(stats) };
    versions.set(path, version);
    try {
      if (stats && stats.size <= Math.min(fileBytes, room)) version.bytes = readBytes(file, stats);
      else if (stats?.isFile() && hashesLargeFiles) version.hash = hashFile(file);
    } catch (error) {
      // An untracked file may be another user's, and is no business of the fixer's.
      debugError('reading a file before a fixer', error);
    }
    room -= version.bytes?.length ?? 0;
  }
  return versions;
}

/** Whether git would see a difference since that version: in kind, executable bit or bytes. */
export function hasChanged(root: string, path: string, { stats: before, bytes, hash, isOld }: FileVersion): boolean {
  const file = locateOnDisk(root, path);
  const now = statFile(file);
  if (!before || !now) return before !== now;
  if (describeMode(before) !== describeMode(now) || before.size !== now.size) return true;
  if (isOld && before.ino === now.ino && before.ctimeMs === now.ctimeMs) return false;
  if (bytes) return !bytes.equals(readBytes(file, now));
  return hash ? hash !== hashFile(file) : before.mtimeMs !== now.mtimeMs;
}

function statFile(file: string | Buffer): Stats | undefined {
  const stats = statIfPresent(file);
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

function describeMode(stats: Stats): string {
  if (stats.isSymbolicLink()) return 'symlink';
  return stats.mode & 0o100 ? 'executable' : 'file';
}

function readBytes(file: string | Buffer, stats: Stats): Buffer {
  return stats.isSymbolicLink() ? readlinkSync(file, 'buffer') : readFileSync(file);
}

function hashFile(file: string | Buffer): string {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  readInPieces(file, Buffer.allocUnsafe(MiB), (bytes) => hash.update(bytes));
  return hash.digest('hex');
}
