// The jobs of `job start`.

import { existsSync, statSync } from 'node:fs';
import type { Handoff } from '../detach/handoff.ts';
import { openSecretsAround } from '../git/repository/project-secrets.ts';
import { isStoreError } from '../store/store.ts';
import { describeError, usageError } from '../system/errors.ts';
import { isConfined } from './confinement.ts';
import type { Job } from './job.ts';
import { runJob } from './run-job.ts';
import { startJob } from './start-job.ts';
import { chooseOwner, type Viewer } from './visibility.ts';

interface CommandJob {
  /** One word is a shell script. Several are a program and its arguments, which no shell reads. */
  command: readonly string[];
  label?: string;
  cwd: string;
  env?: NodeJS.ProcessEnv;
}

const sandboxAdvice = 'Call the job_start tool of the agenthooks MCP server, which runs outside the sandbox.';

export function startCommandJob(viewer: Viewer, { command, label, cwd, env }: CommandJob): Job {
  if (!command[0]?.trim()) throw usageError('a job needs a command, as in: agenthooks job start -- npm test');
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${cwd} is not a directory.`);
  if (isConfined()) throw new Error(`a job started in this sandbox would die with the command. ${sandboxAdvice}`);
  try {
    const request = {
      kind: 'bash',
      label: openSecretsAround(cwd).mask(label?.trim() || nameCommand(command)),
      cwd,
      ...chooseOwner(viewer),
    } as const;
    const job = startJob(request, { kind: 'job', input: command, env });
    if (job.status === 'failed' && job.startedAt === null) throw new Error(`${job.id} ${job.reason}`);
    return job;
  } catch (error) {
    if (!isStoreError(error)) throw error;
    throw new Error(`${describeError(error)} Is this a sandbox? ${sandboxAdvice}`, { cause: error });
  }
}

export async function runCommandJob({ payload }: Handoff): Promise<void> {
  await runJob<string[]>(payload, ({ run, record: { cwd } }, command) => {
    const shell = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';
    const [program = '', ...args] = command.length === 1 ? [shell, '-c', ...command] : command;
    // AGENTHOOKS_IN_JOB keeps the trace out of the job's output.
    const env = { ...process.env, PWD: cwd, GIT_OPTIONAL_LOCKS: '0', AGENTHOOKS_IN_JOB: '1' };
    return run({ program, args, cwd, env });
  });
}

/**
 * Makes a label of a command's leading plain words, such as `npm run build`. Labels are stored, and the other arguments
 * may hold secrets.
 */
function nameCommand(command: readonly string[]): string {
  return /^[\w./-]+(?: [a-z][\w:.-]{0,19}(?= |$)){0,2}(?= |$)/.exec(command.join(' ').trim())?.[0] ?? 'command';
}
