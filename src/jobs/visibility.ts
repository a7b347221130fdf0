import { findWorktree } from '../git/workspace.ts';
import { readSession, repositoryProvider, type SessionName, sessionKey } from '../sessions/session.ts';
import { query, type Store } from '../store/store.ts';
import { usageError } from '../system/errors.ts';
import { findJob, type Job, selectJobs } from './job.ts';

/** The session that asks about jobs, which decides the jobs that it may see. */
export interface Viewer {
  /** The session's key. */
  session: string;
  /** The key of the repository session of its worktree. */
  repository: string;
}

/** The viewer for a session that acts in `directory`, by default the worktree where it last did. */
export function viewAs(name: SessionName, directory?: string): Viewer {
  const session = sessionKey(name);
  if (name.provider === repositoryProvider) return { session, repository: session };
  const place = directory ?? query((store) => readSession(store, session))?.root ?? process.cwd();
  return { session, repository: sessionKey({ provider: repositoryProvider, id: findWorktree(place)?.root ?? place }) };
}

/**
 * Chooses who owns a job that a typed command starts. When a hook runs that command, the job counts as a hook's, named
 * after the event.
 */
export function chooseOwner({ session, repository }: Viewer): { session: string; target?: string; hook?: string } {
  const { AGENTHOOKS_EVENT: hook, AGENTHOOKS_PROVIDER: provider, AGENTHOOKS_DEPTH: depth } = process.env;
  // An agent that a hook dispatched inherits the hook's variables, but its jobs are its own.
  if (!hook || depth) return { session };
  return provider === 'git' && session !== repository
    ? { session: repository, target: session, hook }
    : { session, hook };
}

export function findVisibleJob(store: Store, { session, repository }: Viewer, id: string): Job | undefined {
  if (id.trim() === '') throw usageError('expected a job id, such as bash-1, and got an empty one.');
  const job = findJob(store, id.trim());
  return job && (job.session === session || job.target === session || job.session === repository) ? job : undefined;
}

/** As `findVisibleJob`, but it throws. Another session's job gives the same error as one that does not exist. */
export function requireVisibleJob(store: Store, viewer: Viewer, id: string): Job {
  const job = findVisibleJob(store, viewer, id);
  if (!job) throw new Error(describeUnknownJob(id));
  return job;
}

export function describeUnknownJob(id: string): string {
  return `unknown job ${JSON.stringify(id.trim())}.`;
}

/** The unsettled jobs that a session owns or caused, oldest first. */
export function listUnsettledJobs(store: Store, session: string): Job[] {
  return selectJobs(store, 'settledAt IS NULL AND ? IN (session, target) ORDER BY number', session);
}

/** The unsettled jobs of every session in a worktree, oldest first. */
export function listUnsettledJobsIn(store: Store, root: string): Job[] {
  const clause = 'settledAt IS NULL AND session IN (SELECT key FROM sessions WHERE root = ?) ORDER BY number';
  return selectJobs(store, clause, root);
}

/** Lists the newest `count` jobs and all unsettled ones, oldest first. With no viewer, every session's. */
export function listJobs(store: Store, viewer: Viewer | undefined, count: number): Job[] {
  const visible = viewer ? '(session IN (?2, ?3) OR target = ?2)' : 'true';
  const newest = `SELECT number FROM jobs WHERE ${visible} ORDER BY number DESC LIMIT ?1`;
  const clause = `number IN (${newest}) OR (settledAt IS NULL AND ${visible}) ORDER BY number`;
  return selectJobs(store, clause, count, ...(viewer ? [viewer.session, viewer.repository] : []));
}
