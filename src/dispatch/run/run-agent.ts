import { openSecretsAround } from '../../git/repository/project-secrets.ts';
import { type JobCleanup, reloadJob } from '../../jobs/job.ts';
import { type JobResult, type RunningJob, toJobResult } from '../../jobs/run-job.ts';
import { addUsage } from '../../jobs/usage.ts';
import { query } from '../../store/store.ts';
import { KiB } from '../../system/limits.ts';
import { flattenText, shorten } from '../../system/text.ts';
import { stopArguments } from '../container/commands.ts';
import { ensureSharedContainer, stopInContainer } from '../container/control.ts';
import type { LaunchPlan } from '../types.ts';
import { type AgentDetails, describePlan } from './agent-details.ts';
import { keepRefreshedFiles } from './build-home.ts';
import { deliverResults } from './deliveries.ts';
import { prepareLaunch } from './prepare-launch.ts';
import { runAgentCommand } from './run-command.ts';

export interface AgentResult extends JobResult {
  answer: string;
}

/** Carries out a plan inside a job's worker. It throws if the launch cannot be set up. */
export async function runAgent(job: RunningJob, plan: LaunchPlan, timeoutMs?: number): Promise<AgentResult> {
  const { container, home, scratch } = plan;
  const earlier = query((store) => reloadJob(store, job.record));
  const cleanup: JobCleanup = {
    stopCommands: container && stopArguments(container, job.record.id).map((args) => [container.runtime, ...args]),
    paths: [...(earlier.cleanup.paths ?? []), scratch, ...(home ? [home.path] : [])],
  };
  const details: AgentDetails = {
    ...Object(earlier.details),
    ...describePlan(plan),
    group: plan.group ?? job.record.id,
  };
  job.update({ details, cleanup });
  await prepareLaunch(plan);
  if (container?.sharedName) await ensureSharedContainer(job, container, container.sharedName);
  const { ending, answer: exactAnswer, sessionId, error, usage, stderr } = await runAgentCommand(job, plan, timeoutMs);
  const { mask } = openSecretsAround(plan.directory);
  if (container && (container.sharedName || ending.kind !== 'exit')) await stopInContainer(job, container);
  if (home) await keepRefreshedFiles(home);
  // Deliver files only if the agent exited, and its answer only if it succeeded, or a good file might be replaced.
  const hasAnswered = ending.kind === 'exit' && ending.code === 0 && error === undefined;
  const answer = plan.isReview && !hasAnswered ? '' : mask(exactAnswer);
  const finished = plan.deliveries.filter(({ fromAnswer }) => (fromAnswer ? hasAnswered : ending.kind === 'exit'));
  const { warnings, failures } = deliverResults(finished, exactAnswer);
  warnings.unshift(...plan.warnings);
  job.update({
    details: {
      ...details,
      warnings,
      sessionId,
      answer: shorten(answer, 64 * KiB),
      usage: addUsage(details.usage, usage),
    },
    cleanup: { ...cleanup, paths: cleanup.paths?.filter((path) => failures.length === 0 || path !== scratch) },
  });
  const { exitCode, failure } = toJobResult(ending);
  // The person is told why a review failed without its log, so an exit code gets the agent's last words.
  const lastWords = plan.isReview && exitCode ? pickLastWords(mask(stderr.trim() || exactAnswer)) : undefined;
  const cause = error === undefined ? [failure, lastWords].filter(Boolean).join(': ') : mask(error);
  const reasons = [flattenText(cause, 300), ...failures].filter(Boolean);
  return { exitCode, failure: reasons.join('; ') || undefined, answer };
}

/** The last line that speaks of an error, or else the last line. */
function pickLastWords(output: string): string | undefined {
  const lines = output
    .slice(-16 * KiB)
    .trim()
    .split('\n')
    .filter((line) => !/^\s+at /.test(line));
  return lines.findLast((line) => /error|fail/i.test(line)) ?? lines.at(-1);
}
