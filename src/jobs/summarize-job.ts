import { flattenText } from '../system/text.ts';
import { changedPaths } from './evidence.ts';
import type { Job } from './job.ts';
import { jobLogPath } from './job-log.ts';
import { readUsage } from './usage.ts';

/** A job as `--json` and the MCP tools give it. */
export function summarizeJob(job: Job): Record<string, unknown> {
  const { id, kind, label, status, reason, exitCode, session, target, hook, cwd, details } = job;
  const { createdAt, startedAt, settledAt } = job;
  return {
    ...{ id, kind, label, status, reason, exitCode, durationMs: measureJob(job), settled: settledAt !== null },
    ...{ session, target, hook, cwd, createdAt, startedAt, settledAt, details },
    usage: readUsage(job) ?? null,
    workerPid: settledAt === null ? job.keeper.pid : null,
    changedPaths: changedPaths(job) ?? null,
    committed: job.committed === 1,
    log: jobLogPath(job),
  };
}

/** How long it ran, or has run so far. */
export function measureJob({ startedAt, settledAt }: Job): number | null {
  return startedAt === null ? null : (settledAt ?? Date.now()) - startedAt;
}

/** A job's id and label, on one line. */
export function nameJob({ id, label }: Job): string {
  return `${id} (${flattenText(label)})`;
}
