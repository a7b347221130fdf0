import { logAsync } from '../detach/async-log.ts';
import { type Handoff, readHandoff } from '../detach/handoff.ts';
import { runHookJob } from '../hooks/background/run-hook-job.ts';
import { runCommandJob } from '../jobs/command-job.ts';
import { describeError } from '../system/errors.ts';
import { runWarmWorker } from '../warm/worker.ts';
import { readInvocation, runDetachedCall } from './hook-call.ts';

const workers: Record<string, (handoff: Handoff) => Promise<unknown>> = {
  event: runDetachedCall,
  warm: (handoff) => runWarmWorker(handoff, readInvocation),
  hook: runHookJob,
  job: runCommandJob,
  dispatch: async (handoff) => (await import('../dispatch/run/dispatch-job.ts')).runDispatchJob(handoff),
  relay: async ({ payload }) => (await import('../relay/worker.ts')).runRelayWorker(payload),
  'mcp-probe': async (handoff) => (await import('../launch-context/probe-worker.ts')).runProbeWorker(handoff),
};

export async function runWorker(): Promise<number> {
  let kind = 'worker';
  try {
    const handoff = readHandoff();
    const work = Object.hasOwn(workers, handoff.kind) ? workers[handoff.kind] : undefined;
    if (!work) throw new Error('bad handoff header: unknown worker kind');
    kind = handoff.kind;
    await work(handoff);
    return 0;
  } catch (error) {
    logAsync(kind, describeError(error));
    return 1;
  }
}
