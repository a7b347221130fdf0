import { expect, test, vi } from 'vitest';
import { isRelayedHook } from '../../../src/sessions/children/generation-token.ts';
import { createGeneration, recordExit } from '../../../src/sessions/children/owned-server.ts';
import { readSession } from '../../../src/sessions/session.ts';
import { query } from '../../../src/store/store.ts';
import { createCaller } from '../../support/agent-events.ts';
import { attach, createSharedSandbox, runStatus } from './attach.ts';
import { named, primary, spawned, turnCompleted, turnStarted } from './frames.ts';

const storedSession = () => query((store) => readSession(store, `codex:${primary}`));

test('a new generation ends the children of the old one, whose frames and exit then change nothing', async () => {
  const sandbox = await createSharedSandbox();
  const old = attach(sandbox);
  old.feed(...spawned('a'));
  const current = attach(sandbox);
  current.feed(...spawned('b'));
  old.feed(...spawned('c'), turnCompleted('b'));
  recordExit(old.generation);
  expect(old.isEmpty()).toBe(true);
  expect(current.generation.token).not.toBe(old.generation.token);
  expect(current.status().generation).toMatchObject({ fence: 2, token: current.generation.token, owned: true });
  expect(current.history()).toEqual(['live codex-agent:a', 'ended codex-agent:a unknown', 'live codex-agent:b']);
  recordExit(current.generation);
  recordExit(current.generation);
  current.feed(...spawned('d'));
  expect(current.history().slice(3)).toEqual(['ended codex-agent:b unknown', 'session-ended unexpected-exit']);
});

test('a subagent that both sources report appears once, and ends when its turn does', async () => {
  const sandbox = await createSharedSandbox();
  const worker = attach(sandbox);
  const hook = (native) =>
    createCaller(sandbox, 'codex').send(
      native,
      { agent_id: 'a', agent_type: 'default', turn_id: 'turn-1' },
      { env: worker.generation.env },
    );
  await hook('SubagentStart');
  worker.feed(named('a', '/root/review'), turnStarted('a'));
  await hook('SubagentStop');
  expect(worker.status().tasks).toEqual([{ id: 'codex-agent:a', kind: 'agent', description: 'review' }]);
  worker.feed(turnCompleted('a', 'turn-1', 'failed'));
  expect(worker.history()).toEqual(['live codex-agent:a', 'ended codex-agent:a failed']);
});

test("the hooks of a worker's server neither replace its generation nor revive the session", async () => {
  const sandbox = await createSharedSandbox();
  const codex = createCaller(sandbox, 'codex');
  await codex.start();
  await codex.send('SessionEnd');
  const { pid, endedAt } = storedSession();
  const worker = attach(sandbox);
  const relayed = { env: worker.generation.env };
  worker.feed(...spawned('a'));
  await codex.start(relayed);
  await codex.prompt('a message', relayed);
  expect(worker.status().turnOpen).toBe(true);
  await codex.send('SessionEnd', {}, relayed);
  expect(worker.status()).toMatchObject({ status: 'monitoring', generation: { fence: 2, owned: true } });
  recordExit(worker.generation);
  await codex.prompt('late', relayed);
  expect(storedSession()).toMatchObject({ pid, endedAt, turnOpen: 0 });
  expect(worker.status()).toMatchObject({ status: 'ended', generation: { fence: 2 } });
});

test('a server that could not resume the thread leaves its owner alone', async () => {
  const sandbox = await createSharedSandbox();
  const codex = createCaller(sandbox, 'codex');
  await codex.prompt();
  await codex.send('SubagentStart', { agent_id: 'a', agent_type: 'default' });
  const unattached = createGeneration(storedSession());
  await codex.send('SessionEnd', {}, { env: unattached.env });
  recordExit(unattached);
  expect(await runStatus(sandbox)).toMatchObject({ status: 'monitoring', turnOpen: true, generation: { fence: 1 } });
});

test('an agent that only inherited the token has a session of its own', async () => {
  const sandbox = await createSharedSandbox();
  const { env, token } = attach(sandbox).generation;
  await createCaller(sandbox, 'codex', 'nested').start({ env });
  expect((await runStatus(sandbox, 'nested')).generation).toMatchObject({ fence: 1, owned: false });
  vi.stubEnv('AGENTHOOKS_GENERATION', token);
  expect([isRelayedHook(`codex:${primary}`), isRelayedHook('codex:nested')]).toEqual([true, false]);
});
