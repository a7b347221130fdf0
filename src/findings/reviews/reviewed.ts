// Which commits have been reviewed, and which have not.
import type { Store } from '../../store/store.ts';
import type { Commit } from '../changes/history.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { BranchView } from '../view-branch.ts';

export interface QueuedCommit {
  id: string;
  session: string | null;
}

export interface UnreviewedCommit {
  commit: Commit;
  /** The hook's key. */
  hook: string;
  reason: string;
}

/** A job's commits, in the order in which they were queued. */
export function listQueued(store: Store, job: number): QueuedCommit[] {
  return store.all<QueuedCommit>('SELECT id, session FROM review_commits WHERE job = ? ORDER BY rowid', job);
}

/** Whether the hook has reviewed a commit with this patch. */
export function isPatchReviewed(store: Store, ledger: Ledger, hook: string, patch: string): boolean {
  return listReviewsOfPatch(store, ledger, hook, patch).some(({ isReviewed }) => isReviewed);
}

/** The commits with this patch that the hook has been given. */
export function listReviewsOfPatch(store: Store, { clone }: Ledger, hook: string, patch: string) {
  const sql = `SELECT id, isReviewed FROM commit_patches CROSS JOIN review_commits USING (clone, id)
    WHERE clone = ? AND patch = ? AND hook = ?`;
  return store.all<{ id: string; isReviewed: 0 | 1 }>(sql, clone, patch, hook);
}

/** The commits that a rebase made this one from. */
export function listPredecessors(store: Store, { clone }: Ledger, id: string): string[] {
  const sql = 'SELECT old FROM commit_rewrites WHERE clone = ? AND id = ?';
  return store.all<{ old: string }>(sql, clone, id).map(({ old }) => old);
}

/** Records how a commit's review ended: with an answer, or without one for this reason. */
export function recordOutcome(store: Store, { clone }: Ledger, hook: string, id: string, reason?: string): void {
  const sql =
    'UPDATE review_commits SET isReviewed = isReviewed OR ?, reason = ? WHERE clone = ? AND hook = ? AND id = ?';
  store.run(sql, Number(reason === undefined), reason ?? null, clone, hook, id);
}

/** Takes a commit out of the queue as if it had never been in it. */
export function forgetCommit(store: Store, { clone }: Ledger, hook: string, id: string): void {
  store.run('DELETE FROM review_commits WHERE clone = ? AND hook = ? AND id = ? AND NOT isReviewed', clone, hook, id);
}

/** The commits of a branch that one of these hooks was to review, and has not, and is not about to. Newest first. */
export function listUnreviewed(store: Store, view: BranchView, hooks: readonly string[]): UnreviewedCommit[] {
  const { ledger, history, holdings } = view;
  const sql = `SELECT id, queued.hook, patch, jobs.number IS NOT NULL AND settledAt IS NULL AS isRunning,
      coalesce(queued.reason, jobs.reason, 'its job was ' || jobs.status, 'its review did not finish') AS reason
    FROM review_commits AS queued LEFT JOIN commit_patches USING (clone, id) LEFT JOIN jobs ON jobs.number = job
    WHERE clone = ? AND NOT isReviewed ORDER BY queued.at DESC`;
  type Row = { id: string; hook: string; patch: string | null; isRunning: 0 | 1; reason: string };
  const commits = new Map(history.map((commit) => [commit.id, commit]));
  const rows = store.all<Row>(sql, ledger.clone).flatMap((row) => {
    const commit = commits.get(row.id) ?? holdings.copies.get(row.patch ?? '')?.[0];
    const counts = commit && hooks.includes(row.hook) && !isPatchReviewed(store, ledger, row.hook, row.patch ?? '');
    return counts ? { ...row, commit } : [];
  });
  return [...Map.groupBy(rows, ({ commit, hook }) => `${commit.id} ${hook}`).values()]
    .flatMap((attempts) => (attempts.some(({ isRunning }) => isRunning) ? [] : attempts.slice(0, 1)))
    .map(({ commit, hook, reason }) => ({ commit, hook, reason }))
    .sort((a, b) => history.indexOf(a.commit) - history.indexOf(b.commit));
}

/** Those of the commits that the hook has never been given, under this id. */
export function listNeverQueued(store: Store, { clone }: Ledger, hook: string, ids: readonly string[]): string[] {
  const sql = `SELECT value FROM json_each(?)
    WHERE NOT EXISTS (SELECT 1 FROM review_commits WHERE clone = ? AND hook = ? AND review_commits.id = value)`;
  return store.all<{ value: string }>(sql, JSON.stringify(ids), clone, hook).map(({ value }) => value);
}
