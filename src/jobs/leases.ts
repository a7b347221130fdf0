// Evidence is leased to the turn that saw it, and committed only if that turn ends well. Otherwise it is shown again.
import { readSession, type Session } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { describeEvidence } from './evidence.ts';
import { type Job, updateJob } from './job.ts';

/** For a read of a job. Returns its evidence, if this reader is to see it now. */
export function takeEvidence(store: Store, session: string, job: Job): string | undefined {
  if (job.settledAt === null) return undefined;
  if (job.unread) updateJob(store, job, { unread: 0 });
  const reader = readSession(store, session);
  if (job.committed || reader?.planMode) return undefined;
  return !reader?.turnOpen || lease(store, reader, job) ? describeEvidence(job) : undefined;
}

/** For a stop that lets the turn end. */
export function commitLeases(store: Store, session: string): void {
  const sql = `UPDATE jobs SET committed = 1 WHERE number IN (
    SELECT job FROM job_leases JOIN sessions ON key = job_leases.session
    WHERE key = ? AND job_leases.turn = sessions.turn AND NOT planMode)`;
  store.run(sql, session);
  store.run('DELETE FROM job_leases WHERE session = ?', session);
}

/** False if this turn already holds the lease. */
function lease(store: Store, { key, turn }: Session, job: Job): boolean {
  const sql = 'INSERT INTO job_leases VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET turn = ?3 WHERE turn <> ?3';
  return store.run(sql, key, job.number, turn) > 0;
}
