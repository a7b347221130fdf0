// Carries out a request about jobs, for the `job` commands and the MCP tools alike.
import { type Job, updateJob } from '../../jobs/job.ts';
import { readJobLogTail } from '../../jobs/job-log.ts';
import { killJob } from '../../jobs/kill-job.ts';
import { takeEvidence } from '../../jobs/leases.ts';
import { unlessReadOnly } from '../../jobs/read-only-state.ts';
import { type OutputRequest, readOutput, readSizeBytes } from '../../jobs/read-output.ts';
import { trimNewlines } from '../../jobs/select-output.ts';
import { settleAbandonedJobs } from '../../jobs/settle-job.ts';
import { nameJob, summarizeJob } from '../../jobs/summarize-job.ts';
import { describeUsage } from '../../jobs/usage.ts';
import {
  describeUnknownJob,
  findVisibleJob,
  listUnsettledJobs,
  requireVisibleJob,
  type Viewer,
} from '../../jobs/visibility.ts';
import { checkTimeout, type WaitOptions, waitUntilSettled } from '../../jobs/wait-for-jobs.ts';
import { readSession } from '../../sessions/session.ts';
import { query, transact } from '../../store/store.ts';
import { flattenText, pluralize } from '../../system/text.ts';

export interface JobAnswer {
  lines: string[];
  fields: Record<string, unknown>;
  /** Part of what was asked could not be done. */
  failed?: boolean;
}

export async function answerOutput(viewer: Viewer, request: OutputRequest): Promise<JobAnswer> {
  const { job, ...read } = await readOutput(viewer, request);
  const { output, remainingBytes, nextOffset, evidence, isUnrecorded } = read;
  const next = request.offset === undefined && !isUnrecorded ? 'read again' : `read on from offset ${nextOffset}`;
  const remaining = remainingBytes > 0 ? [`[${pluralize(remainingBytes, 'byte')} remaining; ${next}]`] : [];
  const unrecorded = isUnrecorded
    ? [`[the cursor cannot move from this sandbox; --offset ${nextOffset} reads on]`]
    : [];
  return {
    lines: [
      output || '(no new output)',
      ...remaining,
      ...unrecorded,
      ...listNotes(job, evidence),
      `[status: ${job.status}]`,
    ],
    fields: { ...summarizeJob(job), ...read },
  };
}

export function answerKill(viewer: Viewer, id: string, reason?: string): JobAnswer {
  settleAbandonedJobs();
  const job = transact((store) => killJob(store, requireVisibleJob(store, viewer, id), reason));
  return { lines: [`[status: ${job.status}]`], fields: summarizeJob(job) };
}

/** Waits for these jobs. With no ids, it waits for the unsettled ones that the session owns or caused. */
export async function answerWait(viewer: Viewer, ids: readonly string[], options: WaitOptions): Promise<JobAnswer> {
  const timeoutMs = checkTimeout(options.timeoutMs ?? Number.POSITIVE_INFINITY);
  const named = [...new Set(ids.map((id) => id.trim()))];
  const found = query((store) =>
    named.length > 0
      ? named.flatMap((id) => findVisibleJob(store, viewer, id) ?? [])
      : listUnsettledJobs(store, viewer.session),
  );
  const unknown = named.filter((id) => !found.some((job) => job.id === id));
  const reports = (await waitUntilSettled(found, { ...options, timeoutMs })).map((job) => ({
    job,
    output: trimNewlines(readJobLogTail(job, readSizeBytes())),
    evidence: unlessReadOnly(() => transact((store) => takeEvidence(store, viewer.session, job))),
  }));
  const lines = reports.flatMap(({ job, output, evidence }) => [
    `[${nameJob(job)}] ${job.status}`,
    output || '(no output)',
    ...listNotes(job, evidence),
  ]);
  return {
    lines: [...lines, ...unknown.map(describeUnknownJob), ...(found.length > 0 ? [] : ['Nothing to wait for.'])],
    fields: { jobs: reports.map(({ job, ...report }) => ({ ...summarizeJob(job), ...report })), unknown },
    failed: unknown.length > 0,
  };
}

export function answerAck(viewer: Viewer, id: string): JobAnswer {
  settleAbandonedJobs();
  return transact((store) => {
    const job = requireVisibleJob(store, viewer, id);
    if (job.settledAt === null) throw new Error(`${job.id} has not settled, so it has no evidence yet.`);
    if (readSession(store, viewer.session)?.planMode) throw new Error('evidence is not committed in plan mode.');
    updateJob(store, job, { committed: 1, unread: 0 });
    return { lines: [`Committed the evidence of ${job.id}.`], fields: summarizeJob({ ...job, committed: 1 }) };
  });
}

function listNotes(job: Job, evidence: string | undefined): string[] {
  const { reason, exitCode } = job;
  const usage = describeUsage(job);
  const explains = reason !== null && reason !== `exit ${exitCode}`;
  return [
    ...(explains ? [`[reason: ${flattenText(reason, 1000)}]`] : []),
    ...(usage ? [`[usage: ${usage}]`] : []),
    ...(evidence ? [`[evidence: ${evidence}]`] : []),
  ];
}
