import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeSharedDirectory } from '../../git/repository/shared-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import { debug } from '../../system/debug.ts';
import { errorCode } from '../../system/errors.ts';
import { sleepSync } from '../../system/stdio.ts';

// The work takes milliseconds, so a lock of this age was left by a crash.
const staleMs = 10_000;

/**
 * Runs the work under the clone's wiring lock. Several agents may notice one change at once, and two of them moving the
 * same hook could write over it.
 */
export function whileLocked({ commonDirectory }: Workspace, work: () => void): void {
  const lock = join(commonDirectory, 'agenthooks', 'wiring.lock');
  makeSharedDirectory(dirname(lock));
  while (!tryLock(lock)) sleepSync(20);
  try {
    work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

function tryLock(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (Math.abs(age) > staleMs) {
      debug(`wiring: removing the stale lock ${lock}`);
      rmSync(lock, { recursive: true, force: true });
    }
    return false;
  }
}
