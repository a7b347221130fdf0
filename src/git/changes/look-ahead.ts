// The shim has git list what is staged while the executable is still starting, and pipes it here: see look-ahead.sh.

import { unlinkSync, writeFileSync } from 'node:fs';
import { debugError } from '../../system/debug.ts';
import { readTextIfPresent, unlessMissing } from '../../system/files.ts';
import { readStdin } from '../../system/stdio.ts';
import type { Worktree } from '../workspace.ts';
import type { StagedListing } from './staged-changes.ts';

/** Tells the executable that its stdin holds a look-ahead. Another format needs another flag. */
export const lookAheadFlag = '--look-ahead';

const lastRunFile = 'agenthooks/last-run';

/**
 * Reads the shim's listing from stdin. Call it only while no other run is in the worktree. It is undefined if git failed,
 * or if another run has been here since the shim looked: the files that it had hidden would pass for fully staged ones.
 */
export function readLookAhead(worktree: Worktree): StagedListing | undefined {
  const text = readStdin(Number.POSITIVE_INFINITY).bytes.toString();
  const [, run, status = '', flags = ''] = /^run ([^\0]*)\0(.*?)\0flags\0(.*)\0end$/s.exec(text) ?? [];
  const isCurrent = run !== undefined && run === readLastRun(worktree) && process.cwd() === worktree.root;
  return isCurrent ? { status, flags } : undefined;
}

/** Records this run's id, which makes every listing that began before it out of date. */
export function announceRun({ gitDirectory }: Worktree, runId: string): void {
  const path = `${gitDirectory}/${lastRunFile}`;
  // The file is replaced, since after a commit under sudo or in a container it is not ours to write.
  unlessMissing(() => unlinkSync(path));
  writeFileSync(path, runId);
}

function readLastRun({ gitDirectory }: Worktree): string | undefined {
  try {
    return readTextIfPresent(`${gitDirectory}/${lastRunFile}`) ?? '';
  } catch (error) {
    debugError("reading the last run's id", error);
    return undefined;
  }
}
