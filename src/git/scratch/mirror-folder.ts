// Gives a scratch checkout real folders of installed packages, made of hard links. Behind a symlink, a package's real
// path would be in the worktree, and from there it would find the worktree's uncommitted code.
import {
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { errorCode } from '../../system/errors.ts';
import { resolveRealPath, statIfPresent, unlessMissing } from '../../system/files.ts';
import { MiB } from '../../system/limits.ts';
import { isInside } from '../../system/paths.ts';

/** The roots of a worktree and of its scratch checkout. */
export interface Move {
  from: string;
  to: string;
}

/**
 * What was mirrored, by directory. The stamps are of the directory itself, named `.`, and of the files that were copied.
 * A hard link needs none, since replacing its file changes the directory.
 */
export type MirrorRecord = Record<string, MirroredDirectory>;

interface MirroredDirectory {
  folders: string[];
  stamps: [name: string, source: string, mirror: string][];
}

interface Mirroring {
  move: Move;
  source: string;
  mirror: string;
  /** Throws when it is time to give up. */
  checkTime(): void;
}

// What tools write for themselves as they run. Each checkout has its own.
const caches = /^\.(cache|tmp|vite|vite-temp|vitest|astro)$/;
// Files that name the worktree, or that tools generate and would write over through a hard link.
const ownFiles =
  /^(?:(?:bin|composer)\/)?[^/]+$|(?:^|\/)(?:\.bin\/|\.prisma\/|direct_url\.json$)|\.(?:pth|egg-link)$|editable[^/]*\.py$/;

/** Brings a mirror up to date, by what was recorded the last time. */
export function mirrorFolder(mirroring: Mirroring, before: MirrorRecord = {}): MirrorRecord {
  const record: MirrorRecord = Object.create(null);
  const visit = (directory: string): void => {
    const known = Object.hasOwn(before, directory) ? before[directory] : undefined;
    const isCurrent = known?.stamps.every(
      ([name, source, mirror]) =>
        source === stamp(`${mirroring.source}/${directory}/${name}`) &&
        mirror === stamp(name === '.' ? join(mirroring.mirror, directory) : `${mirroring.mirror}/${directory}/${name}`),
    );
    record[directory] = known && isCurrent ? known : refreshDirectory(mirroring, directory);
    for (const name of record[directory].folders) visit(join(directory, name));
  };
  if (statSync(mirroring.source).isDirectory()) visit('.');
  else {
    rmSync(mirroring.mirror, { recursive: true, force: true });
    copyFile(mirroring.source, mirroring.mirror, mirroring.move);
  }
  return record;
}

/** Mirrors one directory's own entries afresh. */
function refreshDirectory(mirroring: Mirroring, directory: string): MirroredDirectory {
  mirroring.checkTime();
  const [source, mirror] = [join(mirroring.source, directory), join(mirroring.mirror, directory)];
  // Each stamp of the source comes before the reading, so that an install that is under way shows the next time.
  const sourceStamp = stamp(source);
  const isShared = ({ name }: { name: string }): boolean => !caches.test(join(directory, name));
  const entries = (unlessMissing(() => readdirSync(source, { withFileTypes: true })) ?? []).filter(isShared);
  const folders = new Set(entries.filter((entry) => entry.isDirectory()).map(({ name }) => name));

  if (!lstatSync(mirror, { throwIfNoEntry: false })?.isDirectory()) rmSync(mirror, { force: true });
  mkdirSync(mirror, { recursive: true });
  for (const old of readdirSync(mirror, { withFileTypes: true }).filter(isShared)) {
    if (!(old.isDirectory() && folders.has(old.name))) rmSync(join(mirror, old.name), { recursive: true, force: true });
  }
  const stamps: MirroredDirectory['stamps'] = [];
  for (const entry of entries) {
    const [from, to] = [`${source}/${entry.name}`, `${mirror}/${entry.name}`];
    const isOwn = ownFiles.test(join(directory, entry.name));
    unlessMissing(() => {
      if (entry.isDirectory()) mkdirSync(to, { recursive: true });
      else if (entry.isSymbolicLink()) symlinkSync(redirectLink(readlinkSync(from), from, to, mirroring.move), to);
      else if (entry.isFile() && ((isOwn && statSync(from).size < MiB) || !tryHardLink(from, to))) {
        const fileStamp = stamp(from);
        copyFile(from, to, isOwn ? mirroring.move : undefined);
        stamps.push([entry.name, fileStamp, stamp(to)]);
      }
    });
  }
  return { folders: [...folders], stamps: [['.', sourceStamp, stamp(mirror)], ...stamps] };
}

/** The target of a link in the worktree, for its mirror. What led into the worktree leads into the checkout, and the rest where it did. */
export function redirectLink(target: string, link: string, mirrored: string, { from, to }: Move): string {
  if (!isAbsolute(target) && isInside(to, resolve(dirname(mirrored), target))) return target;
  const absolute = resolve(dirname(link), target);
  const inside = [absolute, resolveRealPath(absolute)].find((path) => isInside(from, path));
  return inside ? join(to, relative(from, inside)) : absolute;
}

/** False where the system allows none: between two disks, or for another user's file. */
function tryHardLink(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch (error) {
    if (['ENOENT', 'ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '')) throw error;
    return false;
  }
}

/** Copies a file. With a move, a text that names the worktree comes to name the checkout. */
function copyFile(from: string, to: string, move: Move | undefined): void {
  const stats = statSync(from);
  const text = move && stats.size < MiB ? readFileSync(from, 'latin1') : undefined;
  const moved = move && text && !text.includes('\0') ? movePaths(text, move) : text;
  if (moved !== undefined && moved !== text)
    writeFileSync(to, moved, { encoding: 'latin1', mode: stats.mode, flag: 'wx' });
  else {
    copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    // Python tells by a file's time whether its compiled form is current.
    utimesSync(to, stats.atime, stats.mtime);
  }
}

/** Works on bytes, read as Latin-1, since the file's encoding is not known. */
function movePaths(text: string, move: Move): string {
  const [from = '', to = ''] = [move.from, move.to].map((path) => Buffer.from(path).toString('latin1'));
  const [fromUrl, toUrl] = [move.from, move.to].map((path) => `file://${encodeURI(path)}`);
  const pattern = new RegExp(
    `(?:(${RegExp.escape(fromUrl ?? '')})|(?<![\\w./-])${RegExp.escape(from)})(?=[/'":\\r\\n]|$)`,
    'g',
  );
  const moved = text.replace(pattern, (_, isUrl) => (isUrl ? (toUrl ?? '') : to));
  if (!moved.startsWith(`#!${to}/`) || !/\s/.test(to)) return moved;
  // A `#!` line cannot hold a space. These lines, which pip writes too, are both shell and Python.
  return moved.replace(/^#!(.*\/python[^/\n]*)\n/, (_, python) => `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''\n`);
}

function stamp(path: string): string {
  const stats = statIfPresent(path);
  return stats ? `${stats.ino} ${stats.mtimeMs}` : '';
}
