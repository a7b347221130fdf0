// What cold calls do for the worker. None of it may fail a call.

import { closeSync, constants, existsSync, openSync, rmSync, statSync } from 'node:fs';
import { startWorker } from '../detach/start-worker.ts';
import { areHooksOff } from '../hooks/match/switches.ts';
import { isConfined } from '../jobs/confinement.ts';
import { debugError } from '../system/debug.ts';
import { listDirectory } from '../system/files.ts';
import { limit } from '../system/limits.ts';
import { makePrivateDirectory, statePath } from '../system/paths.ts';
import { isSurelyAlive, type ProcessIdentity } from '../system/process/processes.ts';
import { signalProcess } from '../system/process/terminate.ts';
import { leasePath, readAddress, readBuildIdentity, startMarkPath, workerHome } from './address.ts';

/**
 * Whether this call should start a worker. One that has let its lease run out is killed, which releases its callers.
 * It may hold the store's lock, so ask this before using the store.
 */
export function needsWarmWorker(): boolean {
  if (process.env.AGENTHOOKS_WARM === '0' || areHooksOff()) return false;
  try {
    const home = workerHome();
    const address = readAddress(home);
    if (address && holdsLease(leasePath(home, address.id))) return false;
    killWorker(address?.worker);
    return true;
  } catch (error) {
    debugError('looking for the warm worker', error);
    return false;
  }
}

export function startWarmWorker(): void {
  const { AGENTHOOKS_DEPTH, AGENTHOOKS_JOB_ID, AGENTHOOKS_TEST_LIMITS, PATH } = process.env;
  try {
    // Under a job or in a sandbox, it would be ended along with them.
    if (AGENTHOOKS_DEPTH || AGENTHOOKS_JOB_ID || isConfined() || !existsSync(statePath('launcher'))) return;
    markStart(workerHome());
    // It outlives this session and serves others, so it keeps none of its variables.
    const env = { AGENTHOOKS_HOME: statePath(), AGENTHOOKS_TEST_LIMITS, PATH };
    startWorker({ kind: 'warm', payload: readBuildIdentity(), cwd: '/', env });
  } catch (error) {
    // Another call is starting one, or the state cannot be written.
    debugError('starting the warm worker', error);
  }
}

/** Stops the workers of every executable. A clone that is still installed gets a new one with its next call. */
export function stopWarmWorkers(): void {
  for (const key of listDirectory(statePath('warm'))) killWorker(readAddress(statePath('warm', key))?.worker);
  rmSync(statePath('warm'), { recursive: true, force: true, maxRetries: 3 });
}

function holdsLease(lease: string): boolean {
  try {
    // This fails unless some process holds the other end.
    closeSync(openSync(lease, constants.O_WRONLY | constants.O_NONBLOCK));
    return statSync(lease).mtimeMs > Date.now();
  } catch {
    return false;
  }
}

function killWorker(worker: ProcessIdentity | undefined): void {
  if (worker && isSurelyAlive(worker)) signalProcess(worker.pid, 'SIGKILL');
}

/** Marks an attempt to start a worker, or throws if one is marked. A failed start leaves its mark, which spaces out attempts. */
function markStart(home: string): void {
  const mark = startMarkPath(makePrivateDirectory(home));
  const markedAt = statSync(mark, { throwIfNoEntry: false })?.mtimeMs;
  if (markedAt !== undefined && Math.abs(Date.now() - markedAt) > limit('warmRetryMs', 5 * 60_000)) rmSync(mark);
  closeSync(openSync(mark, 'wx', 0o600));
}
