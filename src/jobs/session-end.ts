import type { Store } from '../store/store.ts';
import { selectJobs } from './job.ts';
import { killJob } from './kill-job.ts';

/** Kills the jobs that the session started with `job start`. Dispatches and hooks' jobs outlive it. */
export function endSessionJobs(store: Store, session: string): void {
  const clause = `settledAt IS NULL AND session = ? AND kind = 'bash' AND hook IS NULL`;
  for (const job of selectJobs(store, clause, session)) killJob(store, job, 'its session ended');
}

/**
 * Gives a session the jobs of the one that was cleared to begin it, and returns that one's key. Clearing changes the
 * session's id, so only their common process ties the two together.
 */
export function inheritClearedJobs(store: Store, session: string): string | undefined {
  const sql = `SELECT old.key FROM sessions AS new JOIN sessions AS old USING (provider, pid, processStarted)
    WHERE new.key = ?1 AND old.key <> ?1 ORDER BY old.updatedAt DESC`;
  const previous = store.get<{ key: string }>(sql, session)?.key;
  if (previous === undefined) return undefined;
  store.run('UPDATE jobs SET session = ? WHERE session = ?', session, previous);
  store.run('UPDATE jobs SET target = ? WHERE target = ?', session, previous);
  return previous;
}
