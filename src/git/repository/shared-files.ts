// Several users can share a git directory, such as root in a container and the person on the host. What one of them
// makes there must not shut the others out.

import { chmodSync, existsSync, lchownSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { debugError } from '../../system/debug.ts';

/** Holds the hooks and settings that `install` has set aside, in a git directory. We never delete anything in it. */
export const keptFolder = 'agenthooks/kept';

/** Makes a directory, and any above it, with the mode of the one that it is in. */
export function makeSharedDirectory(path: string): void {
  if (existsSync(path)) return;
  makeSharedDirectory(dirname(path));
  if (mkdirSync(path, { recursive: true }) === undefined) return;
  try {
    chmodSync(path, statSync(dirname(path)).mode);
  } catch (error) {
    // Some mounts take no modes.
    debugError(`setting the mode of ${path}`, error);
  }
  giveToOwner(path);
}

/** When we are root, gives the path to the owner of the directory that it is in. */
export function giveToOwner(path: string): void {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = statSync(dirname(path));
  try {
    lchownSync(path, uid, gid);
  } catch (error) {
    // A container without real root has no such user to give it to.
    debugError(`giving ${path} to its directory's owner`, error);
  }
}
