// The files at one moment, as a tool would find them. Each is looked at once.
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { hashWorktree, type Listing } from '../../../../git/changes/hash-worktree.ts';
import { resolveRealPath, unlessMissing } from '../../../../system/files.ts';
import { limit, MiB } from '../../../../system/limits.ts';
import { clockTickMs } from '../../fixes/file-versions.ts';

/** Paths are absolute, and symlinks are followed. A member throws where it cannot vouch for its answer. */
export interface DiskView {
  stat(path: string): Stats | undefined;
  /** Any write changes a file's stamp. A folder's says only that it is one. */
  stamp(path: string): string;
  /** Of a file's bytes. For anything else, and for a large file, its stamp. */
  hash(path: string): string;
  readText(path: string): string;
  /** The sorted names in a folder. None if it is missing. */
  list(path: string): string[];
  /** Of every file that git does not ignore. */
  hashProject(): Promise<string>;
}

export interface ViewOptions {
  root: string;
  env: NodeJS.ProcessEnv;
  /** At a commit, the tracked files that differ from the index. */
  unstaged?: readonly string[];
  listing?: Listing;
  /** What stands in for some files: at a commit, their staged content. */
  copies?: ReadonlyMap<string, string>;
}

export const missing = '-';

export function createDiskView({ root, env, unstaged, listing, copies }: ViewOptions): DiskView {
  const locate = (path: string): string => (copies?.size && copies.get(resolveRealPath(path))) || path;
  const stat = memoize((path) => {
    // A name that is not UTF-8 only looks deleted.
    if (path.includes('\uFFFD')) throw new Error('a name is not UTF-8');
    return unlessMissing(() => statSync(isInstalled(path) ? path : locate(path), { throwIfNoEntry: false }));
  });
  const stamp = (path: string): string => stampStats(stat(path));
  const hash = memoize((path) => {
    const stats = stat(path);
    if (!stats?.isFile()) return stampStats(stats);
    return stats.size > hashedBytes() ? stampSettled(stats) : hashBytes(readFileSync(locate(path)));
  });
  let project: Promise<string> | undefined;
  return {
    stat,
    stamp,
    hash,
    readText: (path) => readFileSync(locate(path), 'utf8'),
    list: memoize((path) => (stat(path)?.isDirectory() ? readdirSync(path).sort() : [])),
    hashProject() {
      project ??= hashWorktree(root, {
        env,
        unstaged,
        listing,
        describe: (paths, format) => {
          const mayRead = paths.length <= limit('cacheHashedFiles', 2000);
          return paths.map((path) => describeForGit(copies?.get(path) ?? path, mayRead && format));
        },
      });
      return project;
    },
  };
}

/** Whether a path is in an npm package, where a stamp is enough: nothing rewrites such a file with the same content. */
export function isInstalled(path: string): boolean {
  return path.includes('/node_modules/');
}

export function hashBytes(data: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', data);
}

function stampStats(stats: Stats | undefined): string {
  if (!stats?.isFile()) return stats ? (stats.isDirectory() ? 'folder' : 'other') : missing;
  return `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

/** A stamp to go by in place of the content. Throws for a file so new that one more write could leave the same. */
export function stampSettled(stats: Stats | undefined): string {
  if (stats?.isFile() && stats.ctimeMs > Date.now() - clockTickMs(stats)) throw new Error('a file is being written');
  return stampStats(stats);
}

/** A file's mode and id, as git would store it with no filter. Without a format, or if it is large, its stamp. */
function describeForGit(file: string, format: string | false): string | undefined {
  if (file.includes('\uFFFD')) throw new Error('a name is not UTF-8');
  const stats = unlessMissing(() => lstatSync(file, { throwIfNoEntry: false }));
  const isLink = stats?.isSymbolicLink();
  if (!stats || !(isLink || stats.isFile())) return undefined;
  if (!isLink && (!format || stats.size > hashedBytes())) return stampSettled(stats);
  const bytes = isLink ? readlinkSync(file, 'buffer') : readFileSync(file);
  const id = process.getBuiltinModule('node:crypto').createHash(format || 'sha1');
  const mode = isLink ? '120000' : stats.mode & 0o100 ? '100755' : '100644';
  return `${mode} ${id.update(`blob ${bytes.length}\0`).update(bytes).digest('hex')}`;
}

function hashedBytes(): number {
  return limit('cacheHashedBytes', 4 * MiB);
}

export function memoize<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
