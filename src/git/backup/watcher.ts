import { closeSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import { debugError } from '../../system/debug.ts';
import { takePipe } from '../../system/process/output-pipe.ts';
import { runProcess } from '../../system/process/run-process.ts';
import { renderScript } from '../../system/shell-script.ts';
import { writeFully } from '../../system/stdio.ts';
import { type Backup, milestonePath } from './backup.ts';
import { listProcessesScript, runVariable } from './orphans.ts';
import watcher from './watcher.sh?raw';

const watcherScript = renderScript(watcher);

export interface Watcher {
  /** Runs a process, and tells the watcher its pid: on macOS, it cannot find Apple's programs by their environment. */
  runProcess: typeof runProcess;
  /** Says that the run ended well. The watcher then deletes the spent backup, while git goes on with the commit. */
  dismiss(): void;
}

/** A command that brings the work back: the program with its arguments, its environment, and one line of input. */
export interface Recovery {
  command: readonly string[];
  env: NodeJS.ProcessEnv;
  input: string;
}

/**
 * Starts watcher.sh, which acts if we die, even by SIGKILL: it notes the time, stops the hooks and starts the recovery.
 * The recovery uses that time to tell a fixer's writes from the person's later edits.
 */
export function watchForCrash(backup: Backup, runId: string, { command, env, input }: Recovery): Watcher {
  const script = `list_run_processes() { ${listProcessesScript()}; }\n${watcherScript}`;
  const spent = `${backup.gitDirectory}/agenthooks/spent-`;
  const { readEnd, writeEnd } = takePipe();
  process
    .getBuiltinModule('node:child_process')
    .spawn('/bin/sh', ['-c', script, runId, milestonePath(backup, 'run-ended'), spent, input, ...command], {
      stdio: [readEnd, 'ignore', 'ignore'],
      detached: true,
      env: { ...env, [runVariable]: undefined },
    })
    // With no watcher, a later call recovers instead. It treats every change as the person's, which is safe.
    .on('error', (error) => debugError('starting the crash watcher', error));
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
