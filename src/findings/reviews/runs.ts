// The times that a hook's reviewer was started, for `maxRuns` and for `doctor`.
import type { Store } from '../../store/store.ts';
import type { Ledger } from '../ledger/ledger.ts';

const dayMs = 86_400_000;
const failuresInARow = 2;

/** Counts a review, unless the hook has had `most` in the last 24 hours. It stands as failed until `endRun`. */
export function claimRun(store: Store, { clone }: Ledger, hook: string, job: number, most: number): boolean {
  const count = 'SELECT count(*) AS runs FROM review_runs WHERE clone = ? AND hook = ? AND at > ?';
  if ((store.get<{ runs: number }>(count, clone, hook, Date.now() - dayMs)?.runs ?? 0) >= most) return false;
  store.run(`INSERT INTO review_runs VALUES (?, ?, ?, ?, 'its worker vanished')`, job, clone, hook, Date.now());
  return true;
}

export function endRun(store: Store, job: number, failure: string | undefined): void {
  store.run('UPDATE review_runs SET failure = ? WHERE job = ?', failure ?? null, job);
}

/** The latest failure of a hook's reviewer, and how many there have been since it last answered, if it keeps failing. */
export function findFailingStreak(store: Store, { clone }: Ledger, hook: string) {
  const sql = `SELECT count(*) AS count, max(job) AS job, failure FROM review_runs WHERE clone = ?1 AND hook = ?2
    AND job > (SELECT coalesce(max(job), 0) FROM review_runs WHERE clone = ?1 AND hook = ?2 AND failure IS NULL)
    AND job NOT IN (SELECT number FROM jobs WHERE settledAt IS NULL OR status = 'killed')`;
  const streak = store.get<{ count: number; job: number; failure: string }>(sql, clone, hook);
  return streak && streak.count >= failuresInARow ? streak : undefined;
}
