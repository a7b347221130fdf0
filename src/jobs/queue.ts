// The queue has no daemon. Each queued job's worker holds that job's environment, and waits for its own turn.
import type { Store } from '../store/store.ts';
import { type Job, selectJobs, updateJob } from './job.ts';

/**
 * Whether a queued job may start. Jobs start in order, and a killed one keeps its slot until its processes are gone.
 * One that waits for its lane holds up no other.
 */
export function hasFreeSlot(store: Store, { number, concurrency, lane }: Job): boolean {
  if (concurrency === null) return true;
  const sql = `SELECT number, lane, status = 'running' OR startedAt IS NOT NULL AS hasSlot FROM jobs
    WHERE settledAt IS NULL AND concurrency IS NOT NULL AND (hasSlot OR (status = 'queued' AND number < ?))`;
  const ahead = store.all<Pick<Job, 'number' | 'lane'>>(sql, number).filter((job) => job.number !== number);
  const takers = new Set(ahead.map((job) => job.lane ?? job.number));
  return takers.size < concurrency && (lane === null || !takers.has(lane));
}

/** Ends the session's earlier queued jobs of this series, and gives their files to this one. */
export function supersedeSeries(store: Store, job: Job): void {
  if (job.series === null) return;
  const clause = `settledAt IS NULL AND status = 'queued' AND session = ? AND series = ? AND number < ?`;
  const earlier = selectJobs(store, clause, job.session, job.series, job.number);
  if (earlier.length === 0) return;
  for (const each of earlier) updateJob(store, each, { status: 'superseded', reason: `by ${job.id}`, unread: 0 });
  updateJob(store, job, { files: [...new Set([...earlier, job].flatMap(({ files }) => files))] });
}
