import { renameSync } from 'node:fs';
import { basename } from 'node:path';
import { takePipe } from '../../system/output-pipe.ts';
import { writeFully } from '../../system/stdio.ts';
import { type Backup, milestonePath } from './backup.ts';
import { listProcessesScript, plainEnvironment } from './orphans.ts';

/**
 * Leaves a shell that acts when we die, even by SIGKILL. It notes the moment, by which the next run tells what a fixer
 * wrote from what the person edited afterwards, and it stops the fixers.
 *
 * Gives the function that dismisses it, and leaves it the spent backup to delete while git goes on with the commit.
 */
export function watchForCrash(backup: Backup, runId: string): () => void {
  // A sandbox can end the shell before it has deleted anything, so it also takes what earlier runs left.
  const script = `read -r dismissal && exec rm -rf "$2"*; true >"$1"; kill $(${listProcessesScript()})`;
  const spent = `${backup.gitDirectory}/agenthooks/spent-`;
  const { readEnd, writeEnd } = takePipe();
  process
    .getBuiltinModule('node:child_process')
    .spawn('/bin/sh', ['-c', script, runId, milestonePath(backup, 'run-ended'), spent], {
      stdio: [readEnd, 'ignore', 'ignore'],
      detached: true,
      env: plainEnvironment(),
    })
    // Without it, recovery takes every change for the person's, which is safe.
    .on('error', () => {});
  return () => {
    renameSync(backup.directory, spent + basename(backup.directory));
    writeFully(writeEnd, '\n');
  };
}
