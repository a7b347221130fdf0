import { startWorker } from '../detach/start-worker.ts';
import { type Store, transact } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { identify } from '../system/process/processes.ts';
import { insertJob, type Job, type JobCleanup, type JobKey, type JobKind, reloadJob, updateJob } from './job.ts';
import { hasFreeSlot, supersedeSeries } from './queue.ts';
import { settleJob } from './settle-job.ts';

export interface JobRequest {
  kind: JobKind;
  label: string;
  /** The key of the session that owns it. */
  session: string;
  /** The key of the conversation that caused it, where that is not the owner. */
  target?: string;
  hook?: string;
  /** Its evidence comes from the worktree that holds this directory. */
  cwd: string;
  /** Any JSON. It is stored, so it must hold no secret. */
  details?: unknown;
  cleanup?: JobCleanup;
  /** Given for a hook's job, which waits in the queue while this many are running. */
  concurrency?: number;
  /** A new job supersedes its session's queued jobs of the same series, and takes over their `files`. */
  series?: string;
  files?: readonly string[];
  lane?: string;
  /** With 0, no prompt mentions that it finished. */
  unread?: 0;
  /** Runs in the transaction that records it. */
  onCreated?(store: Store, job: Job): void;
}

interface JobWorker {
  /** A worker kind whose function hands its payload to `runJob`. */
  kind: string;
  /** What `runJob` gives the work. It and `env` live only in the worker's memory. */
  input: unknown;
  env?: NodeJS.ProcessEnv;
}

export interface JobPayload<Input> {
  key: JobKey;
  input: Input;
}

/** Records a job and starts its worker. If the worker cannot start, the job that comes back has failed. */
export function startJob(request: JobRequest, { kind, input, env }: JobWorker): Job {
  const job = transact((store) => createJob(store, request));
  const payload: JobPayload<unknown> = { key: { number: job.number, createdAt: job.createdAt }, input };
  let pid: number;
  try {
    pid = startWorker({ kind, payload: process.getBuiltinModule('node:v8').serialize(payload), env });
  } catch (error) {
    return settleJob(job, { status: 'failed', reason: `could not start: ${describeError(error)}`, paths: [] });
  }
  return transact((store) => {
    updateJob(store, job, { keeper: identify(pid) });
    return reloadJob(store, job);
  });
}

function createJob(store: Store, { details, cleanup = {}, files = [], onCreated, ...request }: JobRequest): Job {
  const job = insertJob(store, {
    ...request,
    details,
    cleanup,
    files: [...files],
    status: 'queued',
    createdAt: Date.now(),
    keeper: identify(process.pid),
  });
  supersedeSeries(store, job);
  onCreated?.(store, job);
  const mayRun = hasFreeSlot(store, job);
  if (mayRun) updateJob(store, job, { status: 'running' });
  const origin = job.hook === null ? job.session : `hook "${job.hook}" in ${job.session}`;
  debug(`job ${job.id} is created for ${origin}${mayRun ? '' : `, and waits for one of ${job.concurrency} slots`}`);
  return job;
}
