import { existsSync } from 'node:fs';
import { normalize, relative, resolve } from 'node:path';
import type { Workspace } from '../git/workspace.ts';
import { resolveParent } from '../system/files.ts';
import { isInside } from '../system/paths.ts';
import type { SavedFile } from './checkpoint.ts';
import { belongsToClone, type Checkpoint } from './find.ts';

/** The directory that a checkpoint's paths now belong to: where it was taken, or this worktree once that has gone. */
export function findHome(checkpoint: Checkpoint, workspace: Workspace): string {
  return !existsSync(checkpoint.root) && belongsToClone(checkpoint, workspace) ? workspace.root : checkpoint.root;
}

/** A typed path as a checkpoint would name it, if it was taken in `root`. One outside `root` is taken as it is. */
export function toStoredPath(typed: string, root: string): string {
  // Its last part may be a symlink that the checkpoint holds.
  const real = resolveParent(resolve(typed));
  return isInside(root, real) ? relative(root, real) : tidy(typed);
}

/**
 * Every version of the files at or under the typed paths, or of all files. A path is tried from the current directory,
 * and then as `list` prints it. Throws for one that the checkpoint does not hold.
 */
export function selectFiles(checkpoint: Checkpoint, home: string, typedPaths: readonly string[]): SavedFile[] {
  if (typedPaths.length === 0) return checkpoint.files;
  const selected = typedPaths.flatMap((typed) => {
    const readings = [toStoredPath(typed, home), tidy(typed)];
    for (const reading of readings) {
      const files = checkpoint.files.filter(({ path }) => isAtOrUnder(reading, path));
      if (files.length > 0) return files;
    }
    const isLeftOut = checkpoint.leftOut.some(({ path }) => readings.some((reading) => isAtOrUnder(reading, path)));
    throw new Error(`checkpoint ${checkpoint.id} does not hold ${typed}${isLeftOut ? ', which was left out' : ''}.`);
  });
  return [...new Set(selected)];
}

function isAtOrUnder(wanted: string, path: string): boolean {
  return wanted === '' || path === wanted || path.startsWith(`${wanted}/`);
}

function tidy(typed: string): string {
  return normalize(typed).replace(/^\.\/?$|(?<=.)\/$/, '');
}
