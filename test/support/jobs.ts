import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { createSandbox } from './sandbox.ts';
import { isRunning, waitUntil } from './waiting.ts';

/** A sandbox with `driveJobs`, and with `hooks` installed for Claude if they are given. */
export async function createJobSandbox(hooks?, settings = {}) {
  const sandbox = await createSandbox();
  if (hooks) {
    await sandbox.install({ providers: ['claude'], hooks, ...settings });
    await sandbox.commitAll();
  }
  return { sandbox, ...driveJobs(sandbox) };
}

/** Shortcuts for the `job` commands. No worker outlives the test. */
export function driveJobs(sandbox) {
  const job = (...args) => sandbox.agenthooks(['job', ...args]);
  const json = async (action, ...args) => JSON.parse((await job(action, '--json', ...args)).stdout);
  const list = () => json('list', '--all', '--limit', '1000');
  const find = async (id) => (await list()).find((each) => each.id === id);
  onTestFinished(async () => {
    const workers = (await list()).map(({ workerPid }) => workerPid).filter((pid) => pid && isRunning(pid));
    for (const pid of workers) process.kill(pid, 'SIGTERM');
    await waitUntil(() => !workers.some(isRunning));
  });
  const start = async (script, ...args) => {
    const { stdout, stderr, exitCode } = await job('start', ...args, '--', script);
    expect(exitCode, stderr).toBe(0);
    return stdout;
  };
  /** Like `printed`, it reads nothing as far as the job's record is concerned. */
  const settled = (id) => waitUntil(async () => [await find(id)].find((each) => each?.settled));
  const readLog = ({ log }) => (existsSync(log) ? readFileSync(log, 'utf8') : '');
  return {
    job,
    json,
    list,
    find,
    start,
    settled,
    /** Starts a job, and gives its id once it has settled. */
    finish: async (script, ...args) => (await settled(await start(script, ...args))).id,
    /** The job's log, once it has settled. */
    logOf: async (id) => readLog(await settled(id)),
    /** Waits until the log matches, and gives the match. */
    printed: async (id, pattern) => {
      const record = await find(id);
      return waitUntil(() => readLog(record).match(pattern));
    },
    openGate: (name = 'gate') => writeFileSync(join(sandbox.home, name), ''),
  };
}

/** Shell code that waits for `openGate`. */
export const gate = (name = 'gate') => `until [ -e "$HOME/${name}" ]; do sleep 0.05; done`;
