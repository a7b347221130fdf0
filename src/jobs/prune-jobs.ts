import { rmSync } from 'node:fs';
import type { Store } from '../store/store.ts';
import { selectJobs } from './job.ts';
import { jobLogPath } from './job-log.ts';

/**
 * Deletes the jobs that settled before the cutoff, and their logs. A job that changed files stays until its evidence is
 * committed, but for a hook's read-only agent: what changed while that ran is someone else's work.
 */
export function pruneJobs(store: Store, cutoff: number): void {
  const isReader = "kind = 'agent' AND hook IS NOT NULL AND details ->> 'readOnly' IS NOT 0";
  for (const job of selectJobs(store, `settledAt < ? AND (committed OR NOT changed OR (${isReader}))`, cutoff)) {
    rmSync(jobLogPath(job), { force: true });
    store.run('DELETE FROM jobs WHERE number = ?', job.number);
  }
}
