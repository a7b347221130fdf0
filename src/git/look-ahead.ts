// The shim has git list what is staged while the executable is still starting, and pipes the result to it.
import { writeFileSync } from 'node:fs';
import { readFileIfPresent } from '../system/files.ts';
import { readStdin } from '../system/stdio.ts';
import { backupsFolder } from './backup/ownership.ts';
import type { Checkout } from './restage.ts';
import { flagArgs, type StagedListing, statusArgs } from './staged-changes.ts';

/** Tells the executable that its stdin holds a look-ahead. Another format needs another flag. */
export const lookAheadFlag = '--look-ahead';

const lastRunFile = 'agenthooks/last-run';

/** Prints two sections of NUL-ended entries, each under a heading and ended by an empty entry. */
export const lookAheadScript = `look_ahead() {
  last_run=
  read -r last_run <"$git_directory/${lastRunFile}"
  [ ! -d "$git_directory/${backupsFolder}" ] &&
    printf 'run %s\\000' "$last_run" && git --no-optional-locks ${statusArgs.join(' ')} &&
    printf '\\000flags\\000' && git ${flagArgs.join(' ')} && printf '\\000'
} 2>/dev/null
`;

/**
 * Call it as the only run in the worktree. Undefined if git failed, or if another run has been here since the shim
 * looked: the files that it had hidden would pass for fully staged ones.
 */
export function readLookAhead({ root, gitDirectory }: Checkout): StagedListing | undefined {
  const lastRun = readFileIfPresent(`${gitDirectory}/${lastRunFile}`)?.toString() ?? '';
  const [, run, status = '', flags = ''] =
    /^run ([^\0]*)\0(.*?)\0flags\0(.*)\0$/s.exec(readStdin(Number.POSITIVE_INFINITY).bytes.toString()) ?? [];
  return run === lastRun && process.cwd() === root ? { status, flags } : undefined;
}

/** Voids every look-ahead that has begun. */
export function announceRun({ gitDirectory }: Checkout, runId: string): void {
  writeFileSync(`${gitDirectory}/${lastRunFile}`, runId);
}
