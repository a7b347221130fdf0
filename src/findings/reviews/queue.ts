// Each commit that a hook is to review has a row, written with its job. The row says "reviewed" only once that job has
// settled with an answer, so a commit whose job ends in any other way is unreviewed without anyone recording it.
import type { Store } from '../../store/store.ts';
import { type Ledger, touchLedger } from '../ledger/ledger.ts';

export interface ReviewOrder {
  ledger: Ledger;
  /** The hook's key. */
  hook: string;
  /** Oldest first. */
  commits: readonly string[];
  /** The key of the session that made them, if one did. */
  session?: string;
}

/** Gives a job these commits, and those of the jobs that it has superseded. */
export function queueCommits(store: Store, job: number, { ledger, hook, commits, session }: ReviewOrder): void {
  touchLedger(store, ledger);
  const takeOver = `UPDATE review_commits SET job = ?1 WHERE job IN (SELECT number FROM jobs
    WHERE status = 'superseded' AND reason = 'by agent-' || ?2 AND lane = (SELECT lane FROM jobs WHERE number = ?1))`;
  store.run(takeOver, job, String(job));
  const sql = `INSERT INTO review_commits (clone, hook, id, session, job, at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
    ON CONFLICT DO UPDATE SET job = ?5, at = ?6, reason = NULL`;
  for (const id of commits) store.run(sql, ledger.clone, hook, id, session ?? null, job, Date.now());
}

/** Gives a session the commits of the one that was cleared to begin it. */
export function passReviewsOn(store: Store, from: string, to: string): void {
  store.run('UPDATE review_commits SET session = ? WHERE session = ? AND NOT isReviewed', to, from);
}

/** How many of a session's commits a reviewer has failed on, with no review of that patch since. */
export function countUnreviewed(store: Store, session: string): number {
  const sql = `SELECT count(DISTINCT id) AS count FROM review_commits AS failed INDEXED BY unreviewed_commits
    WHERE NOT isReviewed AND session = ? AND reason IS NOT NULL AND NOT EXISTS (
      SELECT 1 FROM commit_patches AS own CROSS JOIN commit_patches AS copy USING (clone, patch) CROSS JOIN review_commits AS done
      WHERE own.clone = failed.clone AND own.id = failed.id
        AND (done.clone, done.hook, done.id, done.isReviewed) = (failed.clone, failed.hook, copy.id, 1))`;
  return store.get<{ count: number }>(sql, session)?.count ?? 0;
}
