import { writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { RunningJob } from '../../jobs/run-job.ts';
import { debug } from '../../system/debug.ts';
import { KiB } from '../../system/limits.ts';
import { createOutputBuffer } from '../../system/process/output-buffer.ts';
import { runsPath } from '../plan/run-directories.ts';
import type { ContainerPlan } from '../types.ts';
import { startSharedArguments, stopArguments } from './commands.ts';

/**
 * Starts the shared container unless it runs. Of several jobs that find it missing, one starts it and the rest wait.
 */
export async function ensureSharedContainer(job: RunningJob, container: ContainerPlan, name: string): Promise<void> {
  const release = await acquireLock(runsPath(`${name}.lock`), job.signal);
  try {
    if ((await callRuntime(job, container, ['exec', name, 'true'])).ok) return;
    // It may have been stopped, by a reboot for one.
    if ((await callRuntime(job, container, ['start', name])).ok) return;
    debug(`dispatch: there is no container ${name} to reuse, so one is made`);
    const { ok, output } = await callRuntime(job, container, startSharedArguments(container, name));
    if (!ok) throw new Error(`could not start a container from ${container.image}: ${output}`);
  } finally {
    release();
  }
}

export async function stopInContainer(job: RunningJob, container: ContainerPlan): Promise<void> {
  for (const args of stopArguments(container, job.record.id)) await callRuntime(job, container, args);
}

async function callRuntime(
  job: RunningJob,
  { runtime: program }: ContainerPlan,
  args: string[],
): Promise<{ ok: boolean; output: string }> {
  const output = createOutputBuffer(4 * KiB);
  const ending = await job.runProcess({
    program,
    args,
    cwd: '/',
    env: process.env,
    input: '',
    onOutput: output.append,
  });
  return { ok: ending.kind === 'exit' && ending.code === 0, output: output.text().trim() };
}

/**
 * Locks a file through SQLite, since Node has no `flock`. That lock is the kernel's, so it goes when its holder dies.
 */
async function acquireLock(path: string, signal: AbortSignal): Promise<() => void> {
  writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path);
  const busy = 5;
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
      return () => database.close();
    } catch (error) {
      if ((error as { errcode?: number }).errcode !== busy) throw error;
      await setTimeout(50, undefined, { signal });
    }
  }
}
