import { errorCode } from '../../system/errors.ts';
import { limit } from '../../system/limits.ts';
import { systemFirstPath } from '../../system/process/find-program.ts';
import { ancestors, hasProcFiles } from '../../system/process/processes.ts';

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

/** Prints the pids of the run whose id is in `$0`. The brackets keep the search from finding itself. */
export function listProcessesScript(): string {
  const marker = `"${runVariable}[=]$0"`;
  return hasProcFiles()
    ? `grep -ls ${marker} /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -xEww -o pid= -o command= | grep ${marker} | awk '{ print $1 }'`;
}

export function plainEnvironment(): NodeJS.ProcessEnv {
  return { PATH: systemFirstPath() };
}

function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
  }
}
