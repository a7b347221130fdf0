import { readdirSync, readFileSync } from 'node:fs';
import { limit } from '../../system/limits.ts';
import { ancestors } from '../../system/processes.ts';
import { type Backup, milestonePath } from './backup.ts';

/** Every process that a run starts inherits it, so they can be found when the run itself is gone. */
export const runVariable = 'AGENTHOOKS_COMMIT_RUN';

/** SIGTERM, then SIGKILL for whatever is left after the grace period. */
export async function endProcessesOfRun(runId: string): Promise<void> {
  const spared = new Set([process.pid, ...ancestors().map(({ pid }) => pid)]);
  const graceMs = limit('hookGraceMs', 1000);
  const start = Date.now();
  while (Date.now() < start + graceMs * 2) {
    const orphans = findProcesses(`${runVariable}=${runId}`).filter((pid) => !spared.has(pid));
    if (orphans.length === 0) return;
    for (const pid of orphans)
      ignoreErrors(() => process.kill(pid, Date.now() < start + graceMs ? 'SIGTERM' : 'SIGKILL'));
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/**
 * Leaves a shell that notes the moment we die, even by SIGKILL. The next run can then tell what a fixer wrote from what
 * the person edited afterwards. Gives the function that dismisses it.
 */
export function watchForCrash(backup: Backup): () => void {
  const script = 'read -r line; : >"$0"';
  const watcher = process
    .getBuiltinModule('node:child_process')
    .spawn('/bin/sh', ['-c', script, milestonePath(backup, 'run-ended')], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      env: {},
    });
  // Without it, recovery takes every change for the person's, which is safe.
  watcher.on('error', () => {});
  return () => watcher.kill('SIGKILL');
}

function findProcesses(marker: string): number[] {
  if (process.platform === 'linux') {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    return pids.filter((pid) => ignoreErrors(() => readFileSync(`/proc/${pid}/environ`).includes(marker))).map(Number);
  }
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const listing = spawnSync('/bin/ps', ['-xEww', '-o', 'pid=,command='], { env: {}, maxBuffer: Infinity });
  const lines = String(listing.stdout).split('\n');
  return lines.filter((line) => line.includes(marker)).map((line) => Number.parseInt(line, 10));
}

/** The process may have ended, or be another user's. */
function ignoreErrors(action: () => boolean): boolean {
  try {
    return action();
  } catch {
    return false;
  }
}
