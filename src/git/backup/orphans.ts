import { errorCode } from '../../system/errors.ts';
import { limit } from '../../system/limits.ts';
import { takePipe } from '../../system/output-pipe.ts';
import { ancestors } from '../../system/processes.ts';
import { type Backup, milestonePath } from './backup.ts';

/** Every process that a run starts inherits it, so they can be found when the run itself is gone. */
export const runVariable = 'AGENTHOOKS_COMMIT_RUN';

/** SIGTERM, then SIGKILL for whatever is left after the grace period. */
export async function endProcessesOfRun(runId: string): Promise<void> {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const spared = new Set([process.pid, ...ancestors().map(({ pid }) => pid)]);
  const graceEnd = Date.now() + limit('hookGraceMs', 1000);
  for (let isLastRound = false; !isLastRound; ) {
    isLastRound = Date.now() >= graceEnd;
    const { stdout } = spawnSync('/bin/sh', ['-c', listProcessesScript(), runId], { env: plainEnvironment() });
    const orphans = (String(stdout).match(/\d+/g) ?? []).map(Number).filter((pid) => !spared.has(pid));
    if (orphans.length === 0) return;
    for (const pid of orphans) signalProcess(pid, isLastRound ? 'SIGKILL' : 'SIGTERM');
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/**
 * Leaves a shell that acts when we die, even by SIGKILL. It notes the moment, by which the next run tells what a fixer
 * wrote from what the person edited afterwards, and it stops the fixers. Gives the function that dismisses it.
 */
export function watchForCrash(backup: Backup, runId: string): () => void {
  const script = `read -r nothing; true >"$1"; kill $(${listProcessesScript()})`;
  // Only we hold the other end, which stays open until we exit.
  const { readEnd } = takePipe();
  const watcher = process
    .getBuiltinModule('node:child_process')
    .spawn('/bin/sh', ['-c', script, runId, milestonePath(backup, 'run-ended')], {
      stdio: [readEnd, 'ignore', 'ignore'],
      detached: true,
      env: plainEnvironment(),
    });
  // Without it, recovery takes every change for the person's, which is safe.
  watcher.on('error', () => {});
  return () => watcher.kill('SIGKILL');
}

/** Prints the pids of the run whose id is in `$0`. The brackets keep the search from finding itself. */
function listProcessesScript(): string {
  const marker = `"${runVariable}[=]$0"`;
  return process.platform === 'linux'
    ? `grep -ls ${marker} /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -xEww -o pid=,command= | grep ${marker} | awk '{ print $1 }'`;
}

function plainEnvironment(): NodeJS.ProcessEnv {
  return { PATH: `/usr/bin:/bin:${process.env.PATH}` };
}

function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
  }
}
