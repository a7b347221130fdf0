import type { ChildProcess } from 'node:child_process';
import { debugError } from '../system/debug.ts';
import { limit } from '../system/limits.ts';
import { identify, type ProcessIdentity } from '../system/process/processes.ts';
import { type ProcessEnding, type ProcessRequest, runProcess } from '../system/process/run-process.ts';
import { terminateGroup } from '../system/process/terminate.ts';
import { renderScript } from '../system/shell-script.ts';
import watchdogSource from './watchdog.sh?raw';

const watchdogScript = renderScript(watchdogSource);

export type RunJobProcess = (request: ProcessRequest) => Promise<ProcessEnding>;

/**
 * Returns a `runProcess` under which no process group outlives the job. Whenever one starts, `record` gets the leaders
 * of all that run.
 */
export function superviseProcesses(signal: AbortSignal, record: (leaders: ProcessIdentity[]) => void): RunJobProcess {
  const graceMs = limit('jobGraceMs', 5000);
  const groups = new Set<ProcessIdentity>();
  return async (request) => {
    let group: { leader: ProcessIdentity; watchdog: ChildProcess } | undefined;
    const onSpawn = (pid: number): void => {
      group = { watchdog: startWatchdog(pid), leader: identify(pid) };
      record([...groups.add(group.leader)]);
    };
    const either = request.signal ? AbortSignal.any([signal, request.signal]) : signal;
    const ending = await runProcess({ ...request, signal: either, graceMs, onSpawn });
    if (!group) return ending;
    if (ending.kind !== 'cancelled' && ending.kind !== 'timeout') await terminateGroup(group.leader.pid, graceMs);
    group.watchdog.kill('SIGKILL');
    groups.delete(group.leader);
    return ending;
  };
}

function startWatchdog(leader: number): ChildProcess {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const watchdog = spawn('/bin/sh', ['-c', watchdogScript, 'agenthooks-watchdog', String(leader)], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // If it cannot start, the group is still stopped by whoever finds the worker gone.
  return watchdog.on('error', (error) => debugError("starting a job's watchdog", error));
}
