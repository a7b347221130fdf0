import { closeSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import { takePipe } from '../../system/process/output-pipe.ts';
import { runProcess } from '../../system/process/run-process.ts';
import { writeFully } from '../../system/stdio.ts';
import { type Backup, milestonePath } from './backup.ts';
import { listProcessesScript, plainEnvironment } from './orphans.ts';

export interface Watcher {
  /** Tells the watcher the pid too, since macOS hides the environment of Apple's own programs, `sh` included. */
  runProcess: typeof runProcess;
  /** Leaves it the spent backup to delete while git goes on with the commit. */
  dismiss(): void;
}

/**
 * Leaves a shell that acts when we die, even by SIGKILL. It notes the moment, by which the next run tells what a fixer
 * wrote from what the person edited afterwards, and it stops the fixers.
 */
export function watchForCrash(backup: Backup, runId: string): Watcher {
  // Each line lists the hooks that are running, and an empty one dismisses it. A sandbox can end the shell before it has
  // deleted anything, so it also takes what earlier runs left.
  const script = `running=
while read -r line; do [ -n "$line" ] || exec rm -rf "$2"*; running=\${line#pids}; done
true >"$1"
list_trees() { for pid do echo "$pid"; list_trees $(pgrep -P "$pid"); done; }
pids=$(list_trees $running; ${listProcessesScript()})
kill $pids; sleep 1; kill -KILL $pids`;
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
  closeSync(readEnd);
  const running = new Map<object, number>();
  const report = (): boolean => writeFully(writeEnd, `pids ${[...running.values()].join(' ')}\n`);
  return {
    async runProcess(request) {
      const onSpawn = (pid: number): void => {
        running.set(request, pid);
        report();
      };
      const ending = await runProcess({ ...request, onSpawn });
      running.delete(request);
      report();
      return ending;
    },
    dismiss() {
      renameSync(backup.directory, spent + basename(backup.directory));
      writeFully(writeEnd, '\n');
    },
  };
}
