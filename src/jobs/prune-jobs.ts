import { rmSync } from 'node:fs';
import type { Store } from '../store/store.ts';
import { selectJobs } from './job.ts';
import { jobLogPath } from './job-log.ts';

/** A job stays for as long as nobody has taken note of its changes. */
export function pruneJobs(store: Store, cutoff: number): void {
  for (const job of selectJobs(store, 'settledAt < ? AND (committed OR NOT changed)', cutoff)) {
    rmSync(jobLogPath(job), { force: true });
    store.run('DELETE FROM jobs WHERE number = ?', job.number);
  }
}
