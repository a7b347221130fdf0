import { rmSync } from 'node:fs';
import type { Store } from '../store/store.ts';
import { selectJobs } from './job.ts';
import { jobLogPath } from './job-log.ts';

/**
 * Deletes the jobs that settled before the cutoff, and their logs. A job that changed files stays until its evidence is
 * committed.
 */
export function pruneJobs(store: Store, cutoff: number): void {
  for (const job of selectJobs(store, 'settledAt < ? AND (committed OR NOT changed)', cutoff)) {
    rmSync(jobLogPath(job), { force: true });
    store.run('DELETE FROM jobs WHERE number = ?', job.number);
  }
}
