import { ownTextPrefix } from '../sessions/lifecycle.ts';
import { readSession } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { limit } from '../system/limits.ts';
import { pluralize } from '../system/text.ts';
import { type Job, selectJobs } from './job.ts';
import { takeEvidence } from './leases.ts';
import { nameJob } from './summarize-job.ts';

/**
 * The notes for a new turn: a line for each job that finished unread or has uncommitted evidence, which is leased to
 * that turn.
 */
export function takeTurnNotes(store: Store, session: string): string[] {
  const clause = `(session = ?1 OR target = ?1) AND settledAt IS NOT NULL
    AND (unread OR (changed AND NOT committed AND NOT ?2)) ORDER BY unread DESC, number`;
  const jobs = selectJobs(store, clause, session, readSession(store, session)?.planMode ?? 0);
  const lines: string[] = [];
  // Jobs past the limit wait for the next turn. Providers cut a long context short, and they would count as seen.
  let room = limit('turnNoteCharacters', 5000);
  for (const job of jobs) {
    if (room <= 0)
      return [...lines, `${ownTextPrefix} ${pluralize(jobs.length - lines.length, 'more job')} next turn.`];
    const line = describeJob(job, takeEvidence(store, session, job));
    lines.push(line);
    room -= line.length;
  }
  return lines;
}

function describeJob(job: Job, evidence: string | undefined): string {
  const facts = `${job.status}${evidence ? ` (${evidence})` : ''}`;
  if (!job.unread) return `${ownTextPrefix} Evidence of job ${nameJob(job)}: ${facts}.`;
  return `${ownTextPrefix} Job ${nameJob(job)} finished unread: ${facts}. Read it with \`agenthooks job output ${job.id}\`.`;
}
