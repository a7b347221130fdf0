import { logAsync } from '../detach/async-log.ts';
import { type Handoff, readHandoff } from '../detach/handoff.ts';
import { recoverForWatcher } from '../hooks/git/hidden-work.ts';
import type { KeepWiring } from '../hooks/git/run-git-hook.ts';
import { debug, debugError, sendDebugToLog } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { runWarmWorker } from '../warm/worker.ts';
import { readInvocation, runDetachedCall } from './hook-call.ts';

const workers: Record<string, (handoff: Handoff, keepWiring: KeepWiring) => Promise<unknown>> = {
  event: runDetachedCall,
  warm: (handoff, keepWiring) => runWarmWorker(handoff, (args) => readInvocation(args, keepWiring)),
  recover: recoverForWatcher,
  hook: async (handoff) => (await import('../hooks/background/worker/run-hook-job.ts')).runHookJob(handoff),
  job: async (handoff) => (await import('../jobs/command-job.ts')).runCommandJob(handoff),
  dispatch: async (handoff) => (await import('../dispatch/run/dispatch-job.ts')).runDispatchJob(handoff),
  relay: async ({ payload }) => (await import('../relay/worker.ts')).runRelayWorker(payload),
  'mcp-probe': async (handoff) => (await import('../launch-context/probe-worker.ts')).runProbeWorker(handoff),
};

/** Does the work that the handoff on stdin names. Returns the exit code. */
export async function runWorker(keepWiring: KeepWiring): Promise<number> {
  sendDebugToLog();
  let kind = 'worker';
  try {
    const handoff = readHandoff();
    const work = Object.hasOwn(workers, handoff.kind) ? workers[handoff.kind] : undefined;
    if (!work) throw new Error('bad handoff header: unknown worker kind');
    kind = handoff.kind;
    debug(`worker ${kind}: started`);
    await work(handoff, keepWiring);
    return 0;
  } catch (error) {
    debugError(`worker ${kind}`, error);
    logAsync(kind, describeError(error));
    return 1;
  }
}
