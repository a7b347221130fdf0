import { lstatSync, readFileSync } from 'node:fs';
import { openSecretsAround } from '../../git/repository/project-secrets.ts';
import { type JobCleanup, reloadJob } from '../../jobs/job.ts';
import { type JobResult, type RunningJob, toJobResult } from '../../jobs/run-job.ts';
import { addUsage } from '../../jobs/usage.ts';
import { findProvider } from '../../providers/table.ts';
import { query } from '../../store/store.ts';
import { unlessMissing } from '../../system/files.ts';
import { parseJsonObject } from '../../system/json.ts';
import { KiB } from '../../system/limits.ts';
import { createOutputBuffer } from '../../system/process/output-buffer.ts';
import type { ProcessEnding } from '../../system/process/run-process.ts';
import { flattenText, shorten } from '../../system/text.ts';
import { stopArguments } from '../container/commands.ts';
import { ensureSharedContainer, stopInContainer } from '../container/control.ts';
import { keepRefreshedFiles } from '../plan/isolated-home.ts';
import type { LaunchPlan } from '../types.ts';
import { type AgentDetails, describePlan } from './agent-details.ts';
import { followAgentLog } from './agent-log.ts';
import { deliverResults, readUntrustedFile } from './deliveries.ts';
import { resolveLaunchCommand } from './launch-command.ts';
import { prepareLaunch } from './prepare-launch.ts';
import { type Conclusion, createTranscript } from './transcript.ts';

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
  const { ending, answer: exactAnswer, sessionId, error, usage, stderr } = await launch(job, plan, timeoutMs);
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

async function launch(
  job: RunningJob,
  plan: LaunchPlan,
  timeoutMs: number | undefined,
): Promise<Conclusion & { ending: ProcessEnding; stderr: string }> {
  const { program, args, env } = resolveLaunchCommand(plan, job.record.id);
  const provider = await findProvider(plan.provider ?? '')?.loadDispatch?.();
  const hopeless = new AbortController();
  const transcript = createTranscript(provider?.readEvent, job.log, () => hopeless.abort());
  const readChangeTime = (): bigint | undefined =>
    plan.answerFile ? unlessMissing(() => lstatSync(plan.answerFile ?? '', { bigint: true }).ctimeNs) : undefined;
  const changedBefore = readChangeTime();
  const stopFollowing = followAgentLog(env.AGENTHOOKS_AGENT_LOG, job.log);
  const stderr = createOutputBuffer(16 * KiB);
  const ending = await job.runProcess({
    ...{ program, args, cwd: plan.directory, input: plan.input, timeoutMs, signal: hopeless.signal },
    env: plan.container ? { ...process.env, ...env } : env,
    onOutput: transcript.append,
    onError(chunk) {
      stderr.append(chunk);
      job.log(chunk);
    },
  });
  stopFollowing();
  const lastEvent =
    plan.eventFile && readUntrustedFile(plan.eventFile, (file) => parseJsonObject(readFileSync(file, 'utf8')));
  if (lastEvent) transcript.append(Buffer.from(`${JSON.stringify(lastEvent)}\n`));
  const conclusion = transcript.end();
  // A file from an earlier run is not this run's answer.
  const isFresh = readChangeTime() !== changedBefore;
  const filed =
    plan.answerFile && isFresh && !provider && readUntrustedFile(plan.answerFile, (file) => readFileSync(file, 'utf8'));
  if (filed && filed !== conclusion.answer) Object.assign(conclusion, { answer: filed, isLogged: false });
  if (!conclusion.isLogged) job.log(`${conclusion.answer.trimEnd()}\n`);
  return { ...conclusion, ending, stderr: stderr.text() };
}
