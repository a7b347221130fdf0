import { relative } from 'node:path';
import { hookKey } from '../../../config/config.ts';
import { isReview } from '../../../config/reviews.ts';
import type { Handoff } from '../../../detach/handoff.ts';
import { type JobResult, type RunningJob, runJob } from '../../../jobs/run-job.ts';
import { recordPass } from '../../../sessions/turn/changed-files.ts';
import { createOptionalStore } from '../../../store/optional-store.ts';
import type { ProcessRequest } from '../../../system/process/run-process.ts';
import { type Selection, selectFiles } from '../../match/select-hooks.ts';
import { splitByExistence } from '../../match/tool-files.ts';
import { type ActionResult, backgroundTimeoutMs, type RunContext } from '../../run/context.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import { runHooks } from '../../run/run-hooks.ts';
import { type HookJob, isResultWanted } from '../hook-job.ts';
import { type Conclusion, type HookJobWork, prepareConclusion } from './conclude-hook-job.ts';

/** The worker of a background hook. */
export async function runHookJob({ payload }: Handoff): Promise<void> {
  let work: HookJobWork = {};
  let conclusion: Conclusion | undefined;
  const { job } = await runJob<HookJob>(
    payload,
    async (running, hookJob) => {
      const { exitCode, ...done } = await runHook(running, hookJob);
      work = done;
      return { exitCode, ...judge(hookJob, done.result, running) };
    },
    async (unsettled, hookJob) => {
      conclusion = await prepareConclusion(unsettled, hookJob, work);
      return conclusion.record;
    },
  );
  await conclusion?.finish(job);
}

async function runHook(running: RunningJob, hookJob: HookJob): Promise<HookJobWork & { exitCode?: number }> {
  const { commit, commits, event } = hookJob.context;
  const selection = running.record.series === null || commits ? hookJob.selection : takeOverFiles(hookJob, running);
  if (selection && isReview(selection.hook)) {
    const review = await (await import('../review/run-review.ts')).runReview(running, { ...hookJob, selection });
    return { review, result: review.result, exitCode: review.exitCode };
  }
  if (selection?.hook.agent !== undefined) {
    const result = await (await import('./run-dispatch-hook.ts')).runDispatchHook(running, { ...hookJob, selection });
    return { result, exitCode: result.exitCode };
  }
  const { runProcess, readExitCode } = logProcesses(running);
  const run = event.event === 'pre-push' ? (await import('../../run/push/run-on-push.ts')).runOnPush : runHooks;
  const [result] = await run(selection ? [selection] : [], {
    ...hookJob.context,
    env: { ...process.env, AGENTHOOKS_COMMIT: commit },
    defaultTimeoutMs: backgroundTimeoutMs(),
    signal: running.signal,
    runProcess,
  });
  return { result, exitCode: readExitCode() };
}

/** Selects the job's files afresh: in the queue it may have superseded other runs, and files may have gone. */
function takeOverFiles({ selection, context }: HookJob, { record }: RunningJob): Selection | undefined {
  const files = selectFiles(selection.hook, context.event, () => splitByExistence(record.cwd, record.files));
  return files && { ...selection, ...files };
}

/** Copies the output of the hook's processes to the log as it comes. The exit code is the first that is not 0. */
function logProcesses(job: RunningJob): Pick<RunContext, 'runProcess'> & { readExitCode(): number | undefined } {
  const exitCodes: (number | undefined)[] = [];
  let lastDirectory = job.record.cwd;
  const runProcess: RunContext['runProcess'] = async (request) => {
    // With `onError`, stdout is the verdict, which is logged once it has been read.
    const stream: keyof ProcessRequest = request.onError ? 'onError' : 'onOutput';
    const copy = (chunk: Buffer): void => {
      if (request.cwd !== lastDirectory) job.log(`In ${relative(job.record.cwd, request.cwd) || '.'}:\n`);
      lastDirectory = request.cwd;
      job.log(chunk);
      request[stream]?.(chunk);
    };
    const ending = await job.runProcess({ ...request, [stream]: copy });
    exitCodes.push(ending.kind === 'exit' ? ending.code : undefined);
    return ending;
  };
  return { runProcess, readExitCode: () => (exitCodes.every((code) => code === 0) ? 0 : exitCodes.find(Boolean)) };
}

function judge({ selection: { hook }, covers }: HookJob, result: ActionResult | undefined, job: RunningJob): JobResult {
  const { reason, context, message, decision } = result?.verdict ?? {};
  const said = joinTexts([reason, context, message], '\n');
  if (result?.cached) job.log('Cached: it has passed on the same content.\n');
  if (said) job.log(`${said}\n`);
  const hasFailed = result !== undefined && (result.status !== 'passed' || decision === 'ask');
  if (covers && !hasFailed)
    createOptionalStore().attempt((store) => recordPass(store, covers, hookKey(hook), covers.sequence));
  const failure = hasFailed ? (result.cause ?? `its verdict was "${decision}"`) : undefined;
  return { failure, quiet: !isResultWanted(hook, hasFailed) };
}
