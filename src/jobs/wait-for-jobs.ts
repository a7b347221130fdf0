import { query } from '../store/store.ts';
import { usageError } from '../system/errors.ts';
import { limit } from '../system/limits.ts';
import { sleep } from '../system/wait.ts';
import { type Job, type JobKey, reloadJob } from './job.ts';
import { settleAbandonedJobs } from './settle-job.ts';

export interface WaitOptions {
  /** No limit by default. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Throws for a timeout under 1 ms, and cuts a long one to the limit. */
export function checkTimeout(timeoutMs: number): number {
  if (!(timeoutMs >= 1)) throw usageError(`the timeout must be at least 1 ms, and is ${timeoutMs} ms.`);
  return Math.min(timeoutMs, limit('jobWaitMs', 600_000));
}

/** Returns the jobs as they are when all have settled or the time is up. Throws if the signal aborts. */
export async function waitUntilSettled(keys: readonly JobKey[], options: WaitOptions = {}): Promise<Job[]> {
  const deadline = Date.now() + (options.timeoutMs ?? Number.POSITIVE_INFINITY);
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 1.2, 100)) {
    options.signal?.throwIfAborted();
    settleAbandonedJobs();
    const jobs = query((store) => keys.map((key) => reloadJob(store, key)));
    const leftMs = deadline - Date.now();
    if (leftMs <= 0 || jobs.every(({ settledAt }) => settledAt !== null)) return jobs;
    await sleep(Math.min(pauseMs, leftMs));
  }
}
