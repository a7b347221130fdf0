import { openSecretsAround } from '../git/repository/project-secrets.ts';
import { createOptionalStore } from '../store/optional-store.ts';
import { isStoreError, query, type Store, transact } from '../store/store.ts';
import { debug, debugError, isDebugging } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { whileInterruptible } from '../system/process/interruption.ts';
import { identify } from '../system/process/processes.ts';
import type { ProcessEnding } from '../system/process/run-process.ts';
import { listStackFrames } from '../system/stack-trace.ts';
import { sleep } from '../system/wait.ts';
import { watchWorktree } from './evidence.ts';
import { isActive, type Job, type JobKey, reloadJob, updateJob } from './job.ts';
import { type JobLog, openJobLog } from './job-log.ts';
import { type RunJobProcess, superviseProcesses } from './job-process.ts';
import { hasFreeSlot } from './queue.ts';
import { createLineRenderer, type RenderLine } from './render-lines.ts';
import { type JobEnding, type RecordOutcome, settleAbandonedJobs, settleJob } from './settle-job.ts';
import type { JobPayload } from './start-job.ts';

interface JobProcess {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin?: string;
  timeoutMs?: number;
  /** Turns each line of stdout into the text that is logged. Stderr is logged as it is. */
  renderLine?: RenderLine;
}

export interface JobResult {
  exitCode?: number;
  /** Why it failed. With one the job is `failed` and without one `done`, whatever the exit code. */
  failure?: string;
  /** The next prompt does not mention that it finished. */
  quiet?: boolean;
}

export interface RunningJob {
  /** The job's record, as it was when the job left the queue. */
  record: Job;
  /** Aborts when the job is killed. */
  signal: AbortSignal;
  log: JobLog['append'];
  /** Runs a process with its output going to the log. Resolves once all of its process group is gone. */
  run(request: JobProcess): Promise<JobResult>;
  /** As `run`, for a caller that handles the output and the ending itself. */
  runProcess: RunJobProcess;
  /** Replaces these fields of the record. Record a clean-up before making what it cleans up. */
  update(fields: Partial<Pick<Job, 'details' | 'cleanup'>>): void;
}

type JobWork<Input> = (job: RunningJob, input: Input) => Promise<JobResult>;

const pollMs = 200;

/**
 * What a job's worker calls with its payload. It waits for a slot, does the work and settles the job. Work that throws
 * fails the job with that reason. The work is never called for a job that ended in the queue. `prepare` is called
 * for every job, just before it settles.
 */
export function runJob<Input>(
  payload: Uint8Array,
  work: JobWork<Input>,
  prepare?: (job: Job, input: Input) => Promise<RecordOutcome>,
): Promise<{ job: Job; input: Input }> {
  const { key, input }: JobPayload<Input> = process.getBuiltinModule('node:v8').deserialize(payload);
  return whileInterruptible(async (interrupt) => {
    const job = await waitForSlot(key, interrupt);
    const ending = job.startedAt === null ? { paths: [] } : await perform(job, interrupt, (each) => work(each, input));
    const record = await prepare?.(job, input);
    const interrupted = { status: 'interrupted', reason: `its worker got ${interrupt.reason}` } as const;
    const current = query((store) => reloadJob(store, key));
    return {
      job: settleJob(current, { status: 'failed', ...ending, ...(interrupt.aborted && interrupted) }, record),
      input,
    };
  });
}

async function waitForSlot(key: JobKey, interrupt: AbortSignal): Promise<Job> {
  const mayStart = (store: Store, job: Job): boolean =>
    job.status === 'running' || (job.status === 'queued' && hasFreeSlot(store, job));
  const claim = (store: Store): Job => {
    const start = mayStart(store, reloadJob(store, key)) && ({ status: 'running', startedAt: Date.now() } as const);
    updateJob(store, key, { keeper: identify(process.pid), ...start });
    return reloadJob(store, key);
  };
  let job = transact(claim);
  while (job.status === 'queued' && !interrupt.aborted) {
    await sleep(pollMs);
    settleAbandonedJobs();
    job = query((store) => reloadJob(store, key));
    // It asks without the write lock first, so that a long queue slows no hook.
    if (query((store) => mayStart(store, job))) job = transact(claim);
  }
  return job;
}

async function perform(
  record: Job,
  interrupt: AbortSignal,
  work: (job: RunningJob) => Promise<JobResult>,
): Promise<JobEnding> {
  debug(
    `job ${record.id} starts, ${(record.startedAt ?? record.createdAt) - record.createdAt} ms after it was created`,
  );
  const killed = new AbortController();
  const watcher = setInterval(() => isStillWanted(record) || killed.abort(), pollMs);
  const listChanged = record.lane === null ? watchWorktree(record.cwd) : () => [];
  let log: JobLog | undefined;
  let result: JobResult;
  try {
    log = openJobLog(record);
    result = await work(createRunningJob(record, log, AbortSignal.any([interrupt, killed.signal])));
  } catch (error) {
    // The message, which becomes the job's reason, may quote a program's output.
    if (isDebugging()) debug([`job ${record.id} threw`, ...listStackFrames(error)].join('\n    at '));
    result = { failure: describeError(error) };
  }
  clearInterval(watcher);
  const { failure, exitCode, quiet } = result;
  const reason = openSecretsAround(record.cwd).mask([failure, log?.close()].filter(Boolean).join('; '));
  return { status: failure === undefined ? 'done' : 'failed', reason, exitCode, quiet, paths: listChanged() };
}

/**
 * False once the job has been killed. A kill is a change to the record, so that it needs no signal and works from any
 * process that can write the state.
 */
function isStillWanted(key: JobKey): boolean {
  try {
    return isActive(query((store) => reloadJob(store, key)));
  } catch (error) {
    debugError('checking whether the job was killed', error);
    // The job goes on if the database is busy. It stops if its record is gone, since nobody could read or kill it.
    return isStoreError(error);
  }
}

function createRunningJob(record: Job, { append }: JobLog, signal: AbortSignal): RunningJob {
  process.getBuiltinModule('node:events').setMaxListeners(0, signal);
  const runProcess = superviseProcesses(signal, (leaders) =>
    createOptionalStore().attempt((store) => updateJob(store, record, { leaders })),
  );
  return {
    record,
    signal,
    log: append,
    runProcess,
    update: (fields) => transact((store) => updateJob(store, record, fields)),
    async run({ stdin = '', renderLine, ...request }) {
      const lines = renderLine && createLineRenderer(renderLine, append);
      const outputs = lines ? { onOutput: lines.append, onError: append } : { onOutput: append };
      const ending = await runProcess({ ...request, ...outputs, input: stdin });
      lines?.end();
      return toJobResult(ending);
    },
  };
}

export function toJobResult(ending: ProcessEnding): JobResult {
  if (ending.kind === 'exit')
    return { exitCode: ending.code, failure: ending.code ? `exit ${ending.code}` : undefined };
  if (ending.kind === 'signal') return { failure: `killed by ${ending.signal}` };
  if (ending.kind === 'not-started') return { failure: `could not start: ${ending.cause}` };
  return { failure: ending.kind === 'timeout' ? 'timed out' : 'stopped' };
}
