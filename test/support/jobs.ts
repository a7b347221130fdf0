import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { isAlive } from '../../src/system/process/processes.ts';
import { queryState } from './database.ts';
import { createSandbox } from './sandbox.ts';
import { isRunning, waitUntil } from './waiting.ts';
import { stateOf } from './worker-homes.ts';

/** A sandbox with `driveJobs`, and with `hooks` installed for Claude if they are given. */
export async function createJobSandbox(hooks?, settings = {}) {
  const sandbox = await createSandbox();
  if (hooks) {
    await sandbox.install({ providers: ['claude'], hooks, ...settings });
    await sandbox.commitAll();
  }
  return { sandbox, ...driveJobs(sandbox) };
}

/**
 * Whether the job's worker, or with no id every job's, has exited. A job settles before its worker relays the result
 * and logs the firing, and `job list` names no worker once it has, so this reads the database.
 */
export function areWorkersGone(sandbox, id?) {
  const jobs = queryState(stateOf(sandbox.env), "SELECT kind || '-' || number AS id, status, keeper FROM jobs");
  // An interrupted job's keeper may be whichever process found its worker gone.
  const awaited = jobs.filter((job) => (id === undefined || job.id === id) && job.status !== 'interrupted');
  return !awaited.some(({ keeper }) => isAlive(JSON.parse(keeper)));
}

export const hasUnsettledJobs = (sandbox) =>
  queryState(stateOf(sandbox.env), 'SELECT 1 FROM jobs WHERE settledAt IS NULL').length > 0;

/** Shortcuts for the `job` commands. No worker outlives the test. */
export function driveJobs(sandbox) {
  const job = (...args) => sandbox.agenthooks(['job', ...args]);
  const json = async (action, ...args) => JSON.parse((await job(action, '--json', ...args)).stdout);
  const list = () => json('list', '--all', '--limit', '1000');
  const find = async (id) => (await list()).find((each) => each.id === id);
  onTestFinished(async () => {
    const unsettled = hasUnsettledJobs(sandbox) ? await list() : [];
    const workers = unsettled.map(({ workerPid }) => workerPid).filter((pid) => pid && isRunning(pid));
    for (const pid of workers) process.kill(pid, 'SIGTERM');
    await waitUntil(() => !workers.some(isRunning) && areWorkersGone(sandbox));
  });
  const start = async (script, ...args) => {
    const { stdout, stderr, exitCode } = await job('start', ...args, '--', script);
    expect(exitCode, stderr).toBe(0);
    return stdout;
  };
  /** Waits until the job has settled and its result has been relayed. Like `printed`, it leaves the job unread. */
  const settled = (id) =>
    waitUntil(async () => {
      const record = areWorkersGone(sandbox, id) && (await find(id));
      return record?.settled && areWorkersGone(sandbox, id) && record;
    });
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
