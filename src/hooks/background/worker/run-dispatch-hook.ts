import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { builtins } from '../../../builtins/table.ts';
import { mergeAgents, mergeLayers } from '../../../config/merge-layers.ts';
import { fillPlaceholders, listPlaceholders } from '../../../config/placeholders.ts';
import { isReview } from '../../../config/reviews.ts';
import { buildReviewDiff } from '../../../dispatch/diff/review-diff.ts';
import { planLaunch } from '../../../dispatch/plan/plan-launch.ts';
import { listFilesAsText, verdictRequest } from '../../../dispatch/prompt/hook-prompt.ts';
import { type AgentResult, runAgent } from '../../../dispatch/run/run-agent.ts';
import type { DispatchRequest } from '../../../dispatch/types.ts';
import { parseAnswer } from '../../../findings/answer/parse-answer.ts';
import { readJobLogTail } from '../../../jobs/job-log.ts';
import type { RunningJob } from '../../../jobs/run-job.ts';
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import { KiB } from '../../../system/limits.ts';
import { createDiffFilter } from '../../match/diff-filter.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { findReadGuard } from '../../match/read-guards.ts';
import type { Target } from '../../match/select-hooks.ts';
import { type ActionResult, backgroundTimeoutMs, type HookResult } from '../../run/context.ts';
import { combineResults } from '../../run/results/combine-results.ts';
import { findingReason, type HookJob } from '../hook-job.ts';

/** The work of an `agent` hook that is no review. Planning happens here, in the worker, so that the event does not wait for it. */
export async function runDispatchHook(job: RunningJob, hookJob: HookJob): Promise<HookResult & { exitCode?: number }> {
  const { hook, targets, problem } = hookJob.selection;
  const startedAt = Date.now();
  const deadline = startedAt + (hook.timeout ?? backgroundTimeoutMs());
  const results: ActionResult[] = [];
  let exitCode: number | undefined;
  for (const target of targets.filter(({ directory }) => existsSync(join(job.record.cwd, directory)))) {
    if (job.signal.aborted) break;
    const heading = target.directory === '.' ? '' : `In ${target.directory}:\n`;
    job.log(heading);
    try {
      if (problem) throw new Error(problem);
      const answered = await runAgent(
        job,
        await planLaunch(addBriefing(createRequest(hookJob, target), hookJob, target)),
        deadline - Date.now(),
      );
      const result = judgeAnswer(answered, job);
      results.push({ ...result, output: heading + result.output });
      exitCode ||= answered.exitCode;
    } catch (error) {
      debugError(`dispatching ${hook.name}`, error);
      results.push({ status: 'crashed', verdict: {}, output: '', cause: describeError(error) });
    }
  }
  return { ...combineResults(results), hook, exitCode, durationMs: Date.now() - startedAt };
}

/** The request for one run of a hook's agent, with nothing yet after the prompt. */
export function createRequest({ selection, context, layers }: HookJob, target: Target): DispatchRequest {
  const { hook } = selection;
  const { workspace, args = [], commit = '', branch = '' } = context;
  const numbered = Object.fromEntries(Array.from({ length: 9 }, (_, index) => [index + 1, args[index] ?? '']));
  const fillPath = (path: string | undefined): string | undefined => path && fillPlaceholders(path, { commit, branch });
  const inForce = loadConfigInForce(workspace);
  const hooks = [...inForce.hooks, ...(layers ? mergeLayers(layers, builtins).hooks : [])];
  const findGuard = (path: string): string | undefined => findReadGuard(hooks, workspace.root, path);
  return {
    ...hook,
    agent: hook.agent ?? '',
    prompt: fillPlaceholders(hook.prompt ?? '', { ...numbered, commit, branch, files: listFilesAsText(target.files) }),
    readOnly: hook.readOnly ?? true,
    isReview: isReview(hook),
    directory: join(workspace.root, target.directory),
    contextFiles: hook.contextFiles?.map((path) => resolve(workspace.root, path)),
    findReadGuard: findGuard,
    outputFile: fillPath(hook.outputFile),
    resultFile: fillPath(hook.resultFile),
    agents: mergeAgents(layers ?? inForce.layers, hook.layer),
    configRoot: workspace.root,
    inherited: process.env,
  };
}

function addBriefing(
  request: DispatchRequest,
  { selection: { hook }, context }: HookJob,
  target: Target,
): DispatchRequest {
  const { workspace, event, commit } = context;
  const isAboutCommit = commit && (event.event === 'post-commit' || listPlaceholders(hook).includes('commit'));
  const filter = createDiffFilter(hook, target.directory, workspace.root, (path) => request.findReadGuard?.(path));
  const parts = isAboutCommit ? buildReviewDiff(workspace.root, [commit], filter, { maxParts: 1 }).parts : [];
  return { ...request, briefing: [...parts.map(({ text }) => text), verdictRequest] };
}

function judgeAnswer({ failure, answer }: AgentResult, job: RunningJob): ActionResult {
  if (failure !== undefined || answer.trim() === '') {
    const output = readJobLogTail(job.record, 4 * KiB);
    return { status: 'crashed', verdict: {}, output, cause: failure ?? 'the agent gave no answer' };
  }
  const read = parseAnswer(answer);
  if (read.kind === 'unreadable') return { status: 'crashed', verdict: {}, output: answer, cause: read.cause };
  if (read.findings.length === 0) return { status: 'passed', verdict: {}, output: answer };
  return { status: 'failed', verdict: {}, output: answer, cause: findingReason };
}
