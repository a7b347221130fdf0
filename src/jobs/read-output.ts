import { query, type Store, transact } from '../store/store.ts';
import { usageError } from '../system/errors.ts';
import { KiB, limit } from '../system/limits.ts';
import { type Job, reloadJob, updateJob } from './job.ts';
import { readJobLog } from './job-log.ts';
import { takeEvidence } from './leases.ts';
import { unlessReadOnly } from './read-only-state.ts';
import { compileFilter, selectOutput } from './select-output.ts';
import { settleAbandonedJobs } from './settle-job.ts';
import { requireVisibleJob, type Viewer } from './visibility.ts';
import { checkTimeout, waitUntilSettled } from './wait-for-jobs.ts';

export interface OutputRequest {
  id: string;
  wait?: boolean;
  timeoutMs?: number;
  filter?: string;
  /** Reads from this byte, and leaves the cursor alone. */
  offset?: number;
  signal?: AbortSignal;
}

interface JobOutput {
  job: Job;
  output: string;
  /** The range of the log that was consumed. */
  offset: number;
  nextOffset: number;
  remainingBytes: number;
  evidence?: string;
  /** The state is read-only here, so the cursor stayed and no evidence was leased. */
  isUnrecorded?: boolean;
}

export function readSizeBytes(): number {
  return limit('jobReadBytes', 64 * KiB);
}

/** Reads the next part of a job's log, and moves the job's cursor past it. If it throws, the cursor has not moved. */
export async function readOutput(viewer: Viewer, request: OutputRequest): Promise<JobOutput> {
  const { id, wait, offset, signal } = request;
  const timeoutMs = checkTimeout(request.timeoutMs ?? 30_000);
  const filter = request.filter === undefined ? undefined : compileFilter(request.filter);
  if (offset !== undefined && !(Number.isSafeInteger(offset) && offset >= 0))
    throw usageError(`offset expects a whole number of bytes, and got ${offset}.`);
  const key = query((store) => requireVisibleJob(store, viewer, id));
  if (wait) await waitUntilSettled([key], { timeoutMs, signal });
  else settleAbandonedJobs();
  for (;;) {
    signal?.throwIfAborted();
    // The record is read before the log, so that if it says settled, the log is complete.
    const job = query((store) => reloadJob(store, key));
    const read = readRange(job, offset ?? job.cursor, filter);
    // The read ran outside the store's lock, since a filter may be slow. If another reader has moved the cursor
    // meanwhile, this one starts again.
    const advance = (store: Store): JobOutput | 'overtaken' => {
      if (offset === undefined && reloadJob(store, job).cursor !== job.cursor) return 'overtaken';
      if (offset === undefined && read.nextOffset > job.cursor) updateJob(store, job, { cursor: read.nextOffset });
      return { job, ...read, evidence: takeEvidence(store, viewer.session, job) };
    };
    const result = unlessReadOnly(() => transact(advance)) ?? { job, ...read, isUnrecorded: true };
    if (result !== 'overtaken') return result;
  }
}

function readRange(job: Job, start: number, filter: RegExp | undefined): Omit<JobOutput, 'job'> {
  const { bytes, size } = readJobLog(job, start, readSizeBytes());
  const offset = Math.min(start, size);
  const isLast = job.settledAt !== null && offset + bytes.length === size;
  const { consumed, text } = selectOutput({ bytes, isFull: bytes.length === readSizeBytes(), isLast }, filter);
  return { output: text, offset, nextOffset: offset + consumed, remainingBytes: size - offset - consumed };
}
