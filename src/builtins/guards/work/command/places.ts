// Where a command's path really leads, and whether that is a temporary place.
import type { Stats } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { findWorktree } from '../../../../git/workspace.ts';
import type { FileEffect, Step } from '../../../../shell/effects/step.ts';
import { walkBelow } from '../../../../shell/effects/walk-below.ts';
import { inspect, listEntries } from '../../../../shell/programs/disk.ts';
import { resolveRealPath, statIfPresent, unlessUnreadable } from '../../../../system/files.ts';
import { isInside, realHomeDirectory } from '../../../../system/paths.ts';

export interface Place {
  /** A real path, but for a symlink that is itself deleted or replaced. */
  path: string;
  /** Absent if nothing is there. */
  stats: Stats | undefined;
}

const temporaryRoots = ['/tmp', '/var/tmp', '/dev/shm'];
/** Where macOS puts each user's `$TMPDIR`, which an agent's sandbox may set otherwise. */
const macTemporary = /^(?:\/private)?\/var\/folders\/[^/]+\/[^/]+\/T(?=\/|$)/;
const mostFoldersSearched = 100;
const mostEntriesSearched = 2000;

/** The place that an effect reaches, or for a path that is partly unknown, the folder that it is in. */
export function locateEffect({ kind, path, within, written }: FileEffect, { program }: Step): Place | undefined {
  const named = path ?? within;
  if (named === undefined) return undefined;
  const followsLink = kind === 'overwrite' ? !/^(?:g?mv|ln)$/.test(program) : !path || /\/\.?["']?$/.test(written);
  const real = followsLink ? toRealPath(named) : join(toRealPath(dirname(named)), basename(named));
  return { path: real, stats: unlessUnreadable(() => statIfPresent(real)) };
}

/** A repository is never temporary. Nor is a folder in `/tmp` that holds the home or the workspace at `root`. */
export function isTemporaryPath(path: string, root: string, effect: FileEffect): boolean {
  const lasting = [root, toRealPath(realHomeDirectory())];
  const isUnder = (temporary: string): boolean => {
    if (!isInside(temporary, path) || lasting.includes(temporary)) return false;
    if (path === temporary && effect.path === undefined) return true;
    const top = join(temporary, relative(temporary, path).split('/')[0] ?? '');
    return (
      (path !== temporary || effect.isMatched === true) &&
      !lasting.some((each) => isInside(top, each) && !(path === temporary && sparesFolder(effect, each)))
    );
  };
  const roots = [...temporaryRoots, process.env.TMPDIR || '/tmp', ...(macTemporary.exec(path) ?? [])].map(toRealPath);
  if (isInside(root, path) || !roots.some(isUnder) || unlessUnreadable(() => findWorktree(dirname(path)))) return false;
  return effect.path === undefined || !effect.below || !reachesRepository(path, effect);
}

export function toRealPath(path: string): string {
  return unlessUnreadable(() => resolveRealPath(path)) ?? path;
}

/** Whether a search such as `find /tmp -name 'x-*'` surely picks nothing in a folder. */
function sparesFolder({ path, below }: FileEffect, folder: string): boolean {
  if (!below?.admits || !path || !isInside(path, folder)) return false;
  const budget = { entries: mostEntriesSearched };
  return walkBelow(folder, below, () => true, budget).next().done === true && budget.entries > 0;
}

/** Looks only at the nearest folders. */
function reachesRepository(top: string, { below }: FileEffect): boolean {
  const folders = [top];
  for (const folder of folders) {
    const head = join(folder, '.git', 'HEAD');
    if (inspect(dirname(head)) && (below?.admits?.(head) ?? true)) return true;
    if (folders.length >= mostFoldersSearched) continue;
    const inner = listEntries(folder).filter((entry) => entry.isDirectory() && entry.name !== 'node_modules');
    folders.push(...inner.slice(0, mostFoldersSearched).map(({ name }) => join(folder, name)));
  }
  return false;
}
