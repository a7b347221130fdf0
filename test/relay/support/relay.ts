import { expect, onTestFinished } from 'vitest';
import { isAlive } from '../../../src/system/process/processes.ts';
import { createCaller } from '../../support/agent-events.ts';
import { queryState } from '../../support/database.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { isRunning, waitUntil } from '../../support/waiting.ts';

/** An installed repository with one session that has started, whose process is the test's own. */
export async function createRelaySandbox(provider = 'claude', { hooks = {}, start = {} } = {}) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: [provider], hooks });
  const agent = createCaller(sandbox, provider);
  await agent.start(start);
  return { sandbox, agent, ...createRelay(sandbox) };
}

/** The relay's commands, with their JSON parsed. Workers that are left end with the test. */
export function createRelay(sandbox) {
  const json = async (args, options?) => {
    const { stdout, stderr } = await sandbox.agenthooks([...args, '--json'], options);
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout);
  };
  const status = (id = 'msg-1') => json(['relay', 'status', id]);
  const stored = () =>
    queryState(sandbox.state, 'SELECT details FROM messages ORDER BY number').map(({ details }) => JSON.parse(details));
  const workers = () => stored().flatMap(({ attempt: { worker } }) => (worker && isAlive(worker) ? worker.pid : []));
  onTestFinished(async () => {
    for (let pids = workers(); pids.length > 0; pids = workers()) {
      for (const pid of pids) if (isRunning(pid)) process.kill(pid);
      await waitUntil(() => !pids.some(isRunning));
    }
  });
  return {
    json,
    status,
    workers,
    send: (text, args = [], options?) => json(['relay', 'send', text, '--session', 'session-1', ...args], options),
    outbox: (...args) => json(['outbox', ...args, '--session', 'session-1']),
    async reaches(wanted, id = 'msg-1') {
      const current = () => stored()[Number(id.slice(4)) - 1]?.attempt;
      await waitUntil(() => current()?.status === wanted).catch(() => expect(current()).toEqual({ status: wanted }));
      return status(id);
    },
    workersGone: () => waitUntil(() => workers().length === 0),
  };
}

export const limits = (values) => ({ env: { AGENTHOOKS_TEST_LIMITS: values } });
