import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ConfiguredHook } from '../../config/config.ts';
import { mergeAgents } from '../../config/merge-agents.ts';
import { mergeLayers } from '../../config/merge-layers.ts';
import { fillPlaceholders, listPlaceholders } from '../../config/placeholders.ts';
import type { DiffFilter } from '../../dispatch/commit-diff.ts';
import { describeCommit, isPass, listFilesAsText, verdictRequest } from '../../dispatch/hook-prompt.ts';
import type { DispatchRequest } from '../../dispatch/launch-plan.ts';
import { planLaunch } from '../../dispatch/plan-launch.ts';
import { type AgentResult, runAgent } from '../../dispatch/run-agent.ts';
import { readJobLogTail } from '../../jobs/job-log.ts';
import type { RunningJob } from '../../jobs/run-job.ts';
import { describeError } from '../../system/errors.ts';
import { KiB } from '../../system/limits.ts';
import { combineOutcomes } from '../actions/outcomes.ts';
import { backgroundTimeoutMs, type HookResult, type Outcome } from '../hook-run.ts';
import { loadConfigInForce } from '../load-config.ts';
import { filterFiles } from '../match-files.ts';
import { findReadGuard } from '../read-guards.ts';
import type { Target } from '../select-hooks.ts';
import type { HookJob } from './hook-job.ts';

/** The work of an `agent` hook's job. Planning happens here, in the worker, so that the event does not wait for it. */
export async function runAgentHook(job: RunningJob, hookJob: HookJob): Promise<HookResult & { exitCode?: number }> {
  const { hook, targets, problem } = hookJob.selection;
  const startedAt = Date.now();
  const deadline = startedAt + (hook.timeout ?? backgroundTimeoutMs());
  const outcomes: Outcome[] = [];
  let exitCode: number | undefined;
  for (const target of targets.filter(({ directory }) => existsSync(join(job.record.cwd, directory)))) {
    if (job.signal.aborted) break;
    const heading = target.directory === '.' ? '' : `In ${target.directory}:\n`;
    job.log(heading);
    try {
      if (problem) throw new Error(problem);
      const result = await runAgent(job, await planLaunch(createRequest(hookJob, target)), deadline - Date.now());
      const outcome = judgeAnswer(result, job);
      outcomes.push({ ...outcome, output: heading + outcome.output });
      exitCode ||= result.exitCode;
    } catch (error) {
      outcomes.push({ status: 'crashed', verdict: {}, output: '', cause: describeError(error) });
    }
  }
  return { ...combineOutcomes(outcomes), hook, exitCode, durationMs: Date.now() - startedAt };
}

function createRequest({ selection, context, layers }: HookJob, target: Target): DispatchRequest {
  const { hook } = selection;
  const { workspace, event, args = [], commit = '', branch = '' } = context;
  const numbered = Object.fromEntries(Array.from({ length: 9 }, (_, index) => [index + 1, args[index] ?? '']));
  const fillPath = (path: string | undefined): string | undefined => path && fillPlaceholders(path, { commit, branch });
  const isAboutCommit = commit !== '' && (event.event === 'post-commit' || listPlaceholders(hook).includes('commit'));
  const inForce = loadConfigInForce(workspace);
  const hooks = [...inForce.hooks, ...(layers ? mergeLayers(layers).hooks : [])];
  const findGuard = (path: string): string | undefined => findReadGuard(hooks, workspace.root, path);
  const filter = createDiffFilter(hook, target, workspace.root, findGuard);
  return {
    ...hook,
    agent: hook.agent ?? '',
    prompt: fillPlaceholders(hook.prompt ?? '', { ...numbered, commit, branch, files: listFilesAsText(target.files) }),
    briefing: [...(isAboutCommit ? [describeCommit(workspace.root, commit, filter)] : []), verdictRequest],
    readOnly: hook.readOnly ?? true,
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

function createDiffFilter(
  hook: ConfiguredHook,
  { directory }: Target,
  root: string,
  findGuard: DispatchRequest['findReadGuard'],
): DiffFilter {
  const passes = (globs: Pick<ConfiguredHook, 'files' | 'exclude'>, path: string): boolean =>
    filterFiles(globs, [path], root).length > 0;
  return {
    isWanted: (path) => (directory === '.' || path.startsWith(`${directory}/`)) && passes(hook, path),
    isWithheld: (path) => !passes({ exclude: hook.exclude }, path) || findGuard(path) !== undefined,
  };
}

function judgeAnswer({ failure, answer }: AgentResult, job: RunningJob): Outcome {
  if (failure !== undefined || answer.trim() === '') {
    const output = readJobLogTail(job.record, 4 * KiB);
    return { status: 'crashed', verdict: {}, output, cause: failure ?? 'the agent gave no answer' };
  }
  if (isPass(answer)) return { status: 'passed', verdict: {}, output: answer };
  return { status: 'failed', verdict: {}, output: answer, cause: 'the agent reported a finding' };
}
