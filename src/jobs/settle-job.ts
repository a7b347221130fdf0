import { rmSync } from 'node:fs';
import { query, type Store, transact } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { limit } from '../system/limits.ts';
import { identify, isAlive, isSurelyAlive } from '../system/process/processes.ts';
import { signalGroup } from '../system/process/terminate.ts';
import { isConfined } from './confinement.ts';
import { recordEvidence } from './evidence.ts';
import { isActive, type Job, type JobKey, type JobStatus, reloadJob, selectJobs, updateJob } from './job.ts';
import { unlessReadOnly } from './read-only-state.ts';

export interface JobEnding {
  /** Ignored if the job already has a final status. */
  status: JobStatus;
  reason?: string;
  exitCode?: number;
  /** What changed while it ran; undefined if that is unknown. */
  paths?: string[];
  quiet?: boolean;
}

/** Stores what must exist exactly if the job has settled. It runs in the transaction that settles it. */
export type RecordOutcome = (store: Store, settled: Job) => void;

/**
 * Cleans up after a job, and records its final status and evidence. Its processes must be gone and its log complete.
 */
export function settleJob(
  job: Job,
  { status, reason, exitCode, paths, quiet }: JobEnding,
  record?: RecordOutcome,
): Job {
  const leftovers = cleanUp(job, isActive(job) ? status : job.status);
  return transact((store) => {
    const current = reloadJob(store, job);
    if (current.settledAt !== null) return current;
    const final = isActive(current) ? { status, reason } : current;
    debug(
      `job ${job.id} settles as ${final.status}, ${exitCode === undefined ? 'with no exit code' : `exit ${exitCode}`}`,
    );
    updateJob(store, job, {
      status: final.status,
      reason: [final.reason, ...leftovers].filter(Boolean).join('; ') || null,
      exitCode,
      settledAt: Date.now(),
      leaders: [],
      unread: quiet ? 0 : current.unread,
      // A review is read-only, so what changes while it runs is none of its doing.
      ...recordEvidence(job.lane === null ? paths : []),
    });
    record?.(store, reloadJob(store, job));
    return reloadJob(store, job);
  });
}

/**
 * Settles each job whose worker has died. No daemon does that, so call it before looking at jobs, outside any
 * transaction.
 */
export function settleAbandonedJobs(): void {
  const suspects = query((store) => selectJobs(store, 'settledAt IS NULL')).filter(({ keeper }) => !isAlive(keeper));
  // From inside a sandbox on Linux every worker looks gone.
  if (suspects.length === 0 || isConfined()) return;
  for (const suspect of suspects) unlessReadOnly(() => settleIfAbandoned(suspect));
}

function settleIfAbandoned(suspect: JobKey & Pick<Job, 'keeper'>): void {
  // We become the job's keeper first, so that only one process settles it. The old keeper may have settled it, or
  // passed it on, just before exiting.
  const job = transact((store) => {
    const current = reloadJob(store, suspect);
    if (current.settledAt !== null || current.keeper.pid !== suspect.keeper.pid) return undefined;
    updateJob(store, current, { keeper: identify(process.pid) });
    return current;
  });
  if (!job) return;
  debug(`job ${job.id} was abandoned: process ${job.keeper.pid} is gone`);
  for (const leader of job.leaders) if (isSurelyAlive(leader)) signalGroup(leader.pid, 'SIGKILL');
  settleJob(job, { status: 'interrupted', reason: 'its worker vanished', paths: job.startedAt ? undefined : [] });
}

/** Runs a job's stop commands and removes its temporary paths. Returns what could not be removed. */
function cleanUp({ cleanup, startedAt }: Job, status: JobStatus): string[] {
  const wasCutShort = startedAt !== null && (status === 'killed' || status === 'interrupted');
  for (const [program = '', ...args] of (wasCutShort && cleanup.stopCommands) || []) {
    // The exit code is ignored, since the command fails when nothing is left to stop.
    process.getBuiltinModule('node:child_process').spawnSync(program, args, {
      stdio: 'ignore',
      timeout: limit('jobCleanupMs', 20_000),
      killSignal: 'SIGKILL',
    });
  }
  return (cleanup.paths ?? []).flatMap((path) => {
    try {
      rmSync(path, { recursive: true, force: true, maxRetries: 2 });
      return [];
    } catch (error) {
      return `could not clean up: ${describeError(error)}`;
    }
  });
}
