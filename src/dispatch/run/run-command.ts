import { lstatSync, readFileSync } from 'node:fs';
import type { RunningJob } from '../../jobs/run-job.ts';
import { findProvider } from '../../providers/table.ts';
import { unlessMissing } from '../../system/files.ts';
import { parseJsonObject } from '../../system/json.ts';
import { KiB } from '../../system/limits.ts';
import { createOutputBuffer } from '../../system/process/output-buffer.ts';
import type { ProcessEnding } from '../../system/process/run-process.ts';
import type { LaunchPlan } from '../types.ts';
import { followAgentLog } from './agent-log.ts';
import { resolveLaunchCommand } from './launch-command.ts';
import { type Conclusion, createTranscript } from './transcript.ts';
import { readUntrustedFile } from './untrusted-file.ts';

/** Runs the agent's command to its end, logs what it does, and finds its answer. */
export async function runAgentCommand(
  job: RunningJob,
  plan: LaunchPlan,
  timeoutMs: number | undefined,
): Promise<Conclusion & { ending: ProcessEnding; stderr: string }> {
  const { program, args, env } = resolveLaunchCommand(plan, job.record.id);
  const provider = await findProvider(plan.provider ?? '')?.loadDispatch?.();
  const hopeless = new AbortController();
  const transcript = createTranscript(provider?.readEvent, job.log, () => hopeless.abort());
  // A provider's events hold its answer. Only a custom agent's has to be read from its file.
  const readFiledAnswer = watchAnswerFile(provider ? undefined : plan.answerFile);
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
  const filed = readFiledAnswer();
  if (filed && filed !== conclusion.answer) Object.assign(conclusion, { answer: filed, isLogged: false });
  if (!conclusion.isLogged) job.log(`${conclusion.answer.trimEnd()}\n`);
  return { ...conclusion, ending, stderr: stderr.text() };
}

/** Gives a function that reads the file, if it has changed since now. One from an earlier run is not this run's answer. */
function watchAnswerFile(path: string | undefined): () => string | undefined {
  if (path === undefined) return () => undefined;
  const readChangeTime = (): bigint | undefined => unlessMissing(() => lstatSync(path, { bigint: true }).ctimeNs);
  const before = readChangeTime();
  return () =>
    readChangeTime() === before ? undefined : readUntrustedFile(path, (file) => readFileSync(file, 'utf8'));
}
