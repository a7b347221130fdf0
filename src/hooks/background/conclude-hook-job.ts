import { type ConfiguredHook, hookKey } from '../../config/config.ts';
import type { Job } from '../../jobs/job.ts';
import { measureJob } from '../../jobs/summarize-job.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { relayJobReport } from '../../relay/job-result.ts';
import { transact } from '../../store/store.ts';
import { logFiring } from '../report/firing-record.ts';
import type { HookResult } from '../run/context.ts';
import { joinTexts } from '../run/results/verdicts.ts';
import { isResultWanted } from './hook-job.ts';

export interface SettledHookJob {
  /** Its `target`, or else its `session`, is the session that caused it. */
  job: Job;
  hook: ConfiguredHook;
  event: HookEvent;
  commit?: string;
  /** Absent if the hook never ran, as when it was killed or superseded in the queue. */
  result?: HookResult;
}

/** Sends a settled job's result to its session, and logs it. A job whose worker vanished never gets here. */
export async function concludeHookJob(settled: SettledHookJob): Promise<void> {
  const { job, hook, event } = settled;
  await relayResult(settled);
  const results = [{ hook, status: `${job.status} as ${job.id}`, durationMs: measureJob(job) ?? 0 }];
  transact((store) => logFiring(store, { event, startedAt: Date.now(), results, decision: undefined }));
}

async function relayResult({ job, hook, event, commit, result }: SettledHookJob): Promise<void> {
  const hasFailed = job.status === 'failed';
  // A job that was killed, superseded or interrupted has no result.
  if (!(hasFailed || job.status === 'done') || !isResultWanted(hook, hasFailed)) return;
  const { reason, context, message } = result?.verdict ?? {};
  await relayJobReport({
    job,
    summary: hasFailed ? `failed (${job.reason})` : 'passed',
    output: joinTexts([result?.output, reason, context, message], '\n') ?? '',
    commit,
    root: event.root,
    key: event.event === 'post-commit' ? `${hookKey(hook)} ${commit}` : undefined,
    resume: hook.resume ?? false,
  });
}
