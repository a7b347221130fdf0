import type { Job } from '../../jobs/job.ts';
import { settleAbandonedJobs } from '../../jobs/settle-job.ts';
import { measureJob, summarizeJob } from '../../jobs/summarize-job.ts';
import { describeUsage } from '../../jobs/usage.ts';
import { listJobs, type Viewer } from '../../jobs/visibility.ts';
import { query } from '../../store/store.ts';
import { flattenText, formatDuration } from '../../system/text.ts';
import { alignColumns } from '../shared/columns.ts';
import { type JsonOption, printResult } from '../shared/command.ts';

/** Prints the jobs that the viewer may see, or with no viewer those of every session. */
export function printJobList(viewer: Viewer | undefined, count: number, options: JsonOption): void {
  settleAbandonedJobs();
  const jobs = query((store) => listJobs(store, viewer, count));
  printResult(options, jobs.map(summarizeJob), jobs.length > 0 ? renderJobRows(jobs, !viewer) : ['No jobs.']);
}

export function renderJobRows(jobs: readonly Job[], namesSessions: boolean): string[] {
  const listRow = (job: Job): string[] => [
    ...listCells(job),
    ...(namesSessions ? [flattenText(job.session)] : []),
    describeUsage(job) ?? '',
  ];
  return alignColumns(jobs.map(listRow));
}

function listCells(job: Job): string[] {
  const durationMs = measureJob(job);
  const status = job.reason ? `${job.status} (${flattenText(job.reason, 40)})` : job.status;
  return [job.id, status, durationMs === null ? '' : formatDuration(durationMs), flattenText(job.label, 60)];
}
