import { limit } from '../../system/limits.ts';
import { systemFirstPath } from '../../system/process/find-program.ts';
import { ancestors, hasProcFiles } from '../../system/process/processes.ts';
import { type SendSignal, signalProcess, terminate } from '../../system/process/terminate.ts';

/**
 * Holds the run's id. Every process that the run starts inherits it, so they can be found when the run itself is gone.
 */
export const runVariable = 'AGENTHOOKS_COMMIT_RUN';

/** SIGTERM, then SIGKILL for whatever is left after the grace period. */
export async function endProcessesOfRun(runId: string): Promise<void> {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const spared = new Set([process.pid, ...ancestors().map(({ pid }) => pid)]);
  const send: SendSignal = (signal) => {
    const { stdout } = spawnSync('/bin/sh', ['-c', listProcessesScript(), runId], { env: { PATH: systemFirstPath() } });
    const orphans = (String(stdout).match(/\d+/g) ?? []).map(Number).filter((pid) => !spared.has(pid));
    // Each look sends SIGTERM too, since it may find a process that has started since the last.
    for (const pid of orphans) signalProcess(pid, signal || 'SIGTERM');
    return orphans.length > 0;
  };
  await terminate(send, { graceMs: limit('hookGraceMs', 1000), killMs: 20 });
}

/** Prints the pids of the run whose id is in `$0`. The brackets keep the search from finding itself. */
export function listProcessesScript(): string {
  const marker = `"${runVariable}[=]$0"`;
  return hasProcFiles()
    ? `grep -ls ${marker} /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -xEww -o pid= -o command= | grep ${marker} | awk '{ print $1 }'`;
}
