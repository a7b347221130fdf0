import type { Store } from '../store/store.ts';
import { isActive, type Job, type JobKey, reloadJob, updateJob } from './job.ts';

/** Marks an active job as killed, and returns at once. Its worker sees the record change, and stops its processes. */
export function killJob(store: Store, key: JobKey, reason?: string): Job {
  if (isActive(reloadJob(store, key))) updateJob(store, key, { status: 'killed', reason, unread: 0 });
  return reloadJob(store, key);
}
