// The shim has git list what is staged while the executable is still starting, and pipes the result to it.

import { unlinkSync, writeFileSync } from 'node:fs';
import { readTextIfPresent, unlessMissing } from '../../system/files.ts';
import { readStdin } from '../../system/stdio.ts';
import { backupsFolder } from '../backup/ownership.ts';
import type { Worktree } from '../workspace.ts';
import { flagArgs, type StagedListing, statusArgs } from './staged-changes.ts';

/** Tells the executable that its stdin holds a look-ahead. Another format needs another flag. */
export const lookAheadFlag = '--look-ahead';

const lastRunFile = 'agenthooks/last-run';

/** Prints NUL-ended entries in two sections, each under a heading and followed by an empty entry, and then `end`. */
export const lookAheadScript = `look_ahead() {
  last_run=
  read -r last_run <"$git_directory/${lastRunFile}"
  [ ! -d "$git_directory/${backupsFolder}" ] &&
    printf 'run %s\\000' "$last_run" && git --no-optional-locks ${statusArgs.join(' ')} &&
    printf '\\000flags\\000' && git ${flagArgs.join(' ')} && printf '\\000end'
} 2>/dev/null
`;

/**
 * Call it as the only run in the worktree. Undefined if git failed, or if another run has been here since the shim
 * looked: the files that it had hidden would pass for fully staged ones.
 */
export function readLookAhead(worktree: Worktree): StagedListing | undefined {
  const text = readStdin(Number.POSITIVE_INFINITY).bytes.toString();
  const [, run, status = '', flags = ''] = /^run ([^\0]*)\0(.*?)\0flags\0(.*)\0end$/s.exec(text) ?? [];
  const isCurrent = run !== undefined && run === readLastRun(worktree) && process.cwd() === worktree.root;
  return isCurrent ? { status, flags } : undefined;
}

/** Voids every look-ahead that has begun. */
export function announceRun({ gitDirectory }: Worktree, runId: string): void {
  const path = `${gitDirectory}/${lastRunFile}`;
  // After a commit under sudo or in a container, the file is not ours to write.
  unlessMissing(() => unlinkSync(path));
  writeFileSync(path, runId);
}

function readLastRun({ gitDirectory }: Worktree): string | undefined {
  try {
    return readTextIfPresent(`${gitDirectory}/${lastRunFile}`) ?? '';
  } catch {
    return undefined;
  }
}
