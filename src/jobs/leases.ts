// A job's evidence is shown to a session until a turn that saw it ends well. Showing it "leases" it to that turn, and
// the turn's stop "commits" it. After an interrupted turn it is shown again.
import { readSession, type Session } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { describeEvidence } from './evidence.ts';
import { type Job, updateJob } from './job.ts';

/**
 * Marks a settled job as read. Returns its evidence, unless that is committed, this turn has seen it, or the session is
 * in plan mode.
 */
export function takeEvidence(store: Store, session: string, job: Job): string | undefined {
  if (job.settledAt === null) return undefined;
  if (job.unread) updateJob(store, job, { unread: 0 });
  const reader = readSession(store, session);
  if (job.committed || reader?.planMode) return undefined;
  return !reader?.turnOpen || lease(store, reader, job) ? describeEvidence(job) : undefined;
}

/** Commits the evidence that this turn has seen. Call it at a stop that lets the turn end. */
export function commitLeases(store: Store, session: string): void {
  const sql = `UPDATE jobs SET committed = 1 WHERE number IN (
    SELECT job FROM job_leases JOIN sessions ON key = job_leases.session
    WHERE key = ? AND job_leases.turn = sessions.turn AND NOT planMode)`;
  store.run(sql, session);
  store.run('DELETE FROM job_leases WHERE session = ?', session);
}

/** Leases a job's evidence to the session's turn. False if that turn holds the lease already. */
function lease(store: Store, { key, turn }: Session, job: Job): boolean {
  const sql = 'INSERT INTO job_leases VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET turn = ?3 WHERE turn <> ?3';
  return store.run(sql, key, job.number, turn) > 0;
}
