import { builtins } from '../../builtins/table.ts';
import { readConcurrency } from '../../config/config.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import { readJobLogTail } from '../../jobs/job-log.ts';
import { killJob } from '../../jobs/kill-job.ts';
import { waitUntilSettled } from '../../jobs/wait-for-jobs.ts';
import { providers } from '../../providers/table.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { sessionKey } from '../../sessions/session.ts';
import { transact } from '../../store/store.ts';
import { KiB } from '../../system/limits.ts';
import { takePendingSignals } from '../../system/process/interruption.ts';
import type { Selection } from '../match/select-hooks.ts';
import { isInsideDispatch } from '../match/switches.ts';
import { type ActionResult, interrupted, type RunContext } from '../run/context.ts';
import { createHookJob, pinContext, skippedInDispatch } from './start/start-hook-job.ts';

/** Runs an `agent` hook as a job, and waits for it. It serves `run <event>`, so the config counts as it stands. */
export async function awaitDispatchHook(selection: Selection, context: RunContext): Promise<ActionResult> {
  if (isInsideDispatch()) return { status: 'passed', verdict: {}, output: skippedInDispatch };
  const config = readConfig(context.workspace, providers, builtins);
  await takePendingSignals();
  if (context.signal?.aborted) return interrupted;
  const started = createHookJob(
    {
      selection: { ...selection, hook: { ...selection.hook, relay: 'never' } },
      context: pinContext(context, [selection]),
      layers: config.layers,
      isTyped: true,
    },
    { session: sessionKey(resolveSession()), env: context.env, concurrency: readConcurrency(config) },
  );
  context.signal?.addEventListener('abort', () => transact((store) => killJob(store, started, 'interrupted')));
  const [job = started] = await waitUntilSettled([started]);
  const status = job.status === 'done' ? 'passed' : job.status === 'failed' ? 'failed' : 'cancelled';
  return { status, verdict: {}, output: readJobLogTail(job, 64 * KiB), cause: job.reason ?? undefined };
}
