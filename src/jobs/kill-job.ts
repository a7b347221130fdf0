import type { Store } from '../store/store.ts';
import { isActive, type Job, type JobKey, reloadJob, updateJob } from './job.ts';

/** Returns at once: the job's worker sees the record change, and stops its processes. A final status stays. */
export function killJob(store: Store, key: JobKey, reason?: string): Job {
  if (isActive(reloadJob(store, key))) updateJob(store, key, { status: 'killed', reason, unread: 0 });
  return reloadJob(store, key);
}
