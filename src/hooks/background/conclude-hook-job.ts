import type { ConfiguredHook } from '../../config/config.ts';
import type { Job } from '../../jobs/job.ts';
import { measureJob } from '../../jobs/summarize-job.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { transact } from '../../store/store.ts';
import { logFiring } from '../firing-record.ts';
import type { HookResult } from '../hook-run.ts';

export interface SettledHookJob {
  /** Its `target`, or else its `session`, is the session that caused it. */
  job: Job;
  hook: ConfiguredHook;
  event: HookEvent;
  commit?: string;
  /** Absent if the hook never ran, as when it was killed or superseded in the queue. */
  result?: HookResult;
}

/** Called once in the worker of every hook's job, after the job has settled, however it ended. */
export async function concludeHookJob({ job, hook, event }: SettledHookJob): Promise<void> {
  const results = [{ hook, status: `${job.status} as ${job.id}`, durationMs: measureJob(job) ?? 0 }];
  transact((store) => logFiring(store, { event, startedAt: Date.now(), results, decision: undefined }));
}
