import { onTestFinished, vi } from 'vitest';
import {
  attachGeneration,
  createGeneration,
  feedNotification,
  isRosterEmpty,
} from '../../../src/sessions/children/owned-server.ts';
import { readStatus } from '../../../src/sessions/children/status.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { primary } from './frames.ts';

/** A sandbox whose store this process shares with the executable. */
export async function createSharedSandbox(limits = '') {
  const sandbox = await createSandbox();
  sandbox.env.AGENTHOOKS_TEST_LIMITS = limits;
  vi.stubEnv('AGENTHOOKS_HOME', sandbox.state);
  vi.stubEnv('AGENTHOOKS_TEST_LIMITS', limits);
  onTestFinished(() => void vi.unstubAllEnvs());
  return sandbox;
}

/** Stands for a server in tests that never close it. */
const thisProcess = { pid: process.pid, stdin: null, exitCode: null, signalCode: null };

/** Does what a relay worker does once its server has resumed the thread. */
export function attach(sandbox, id = primary, server = thisProcess) {
  const session = { provider: 'codex', id, root: sandbox.root, cwd: sandbox.root };
  const generation = createGeneration(session);
  attachGeneration(generation, server);
  return {
    generation,
    /** Whether all were admitted. */
    feed: (...frames) => frames.map((frame) => feedNotification(generation, frame)).every(Boolean),
    isEmpty: () => isRosterEmpty(generation),
    status: () => readStatus(session),
    ids: () => readStatus(session).tasks.map((task) => task.id),
    history: () => summarize(readStatus(session)),
  };
}

export const summarize = ({ events }) =>
  events.map(({ type, task, outcome, cause, reason }) =>
    [type, task?.id, outcome, cause, reason].filter(Boolean).join(' '),
  );

export const runStatus = async (sandbox, id = primary) =>
  JSON.parse((await sandbox.agenthooks(['session', 'status', '--session', id, '--json'], { reject: true })).stdout);
