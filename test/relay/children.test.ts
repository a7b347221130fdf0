import { expect, test } from 'vitest';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { createFakeCodex, threadId } from './support/fake-server.ts';
import { limits } from './support/relay.ts';

function startSubagent(codex, thread) {
  const item = { type: 'subAgentActivity', id: `item-${thread}`, agentThreadId: thread, agentPath: `/root/${thread}` };
  codex.write({ method: 'item/started', params: { threadId, turnId: 'turn-1', item } });
  codex.write({ method: 'turn/started', params: { threadId: thread, turn: { id: `turn-${thread}` } } });
}

/** A relayed turn that has started a subagent. */
async function createRelayedTurn(options?) {
  const relay = await createFakeCodex();
  await relay.send('go', [], options);
  const codex = await relay.server();
  await codex.serveUntil();
  codex.write({ method: 'turn/started', params: { threadId, turn: { id: 'turn-1' } } });
  startSubagent(codex, 'scout');
  const session = () => relay.json(['session', 'status', '--session', threadId]);
  await waitUntil(async () => (await session()).status === 'monitoring');
  const [worker] = relay.workers();
  return { ...relay, codex, session, workerGone: () => waitUntil(() => !isRunning(worker)) };
}

test('the server stays after the turn until its subagent has ended', async () => {
  const { codex, reaches, session, workerGone } = await createRelayedTurn();
  codex.endTurn();
  await reaches('completed');
  expect(await session()).toMatchObject({ status: 'monitoring', tasks: [{ id: 'codex-agent:scout', kind: 'agent' }] });
  expect(codex.isClosed()).toBe(false);
  codex.endTurn({ id: 'turn-scout' }, 'scout');
  await workerGone();
  expect(await session()).toMatchObject({ status: 'closed', tasks: [] });
});

test('the overall timeout closes a server whose subagent goes on, and the message stays delivered', async () => {
  const { codex, session, status, workerGone } = await createRelayedTurn({
    env: { AGENTHOOKS_RELAY_TIMEOUT_MS: '10000' },
  });
  codex.endTurn();
  await workerGone();
  expect([await session(), await status()]).toMatchObject([{ tasks: [] }, { status: 'completed' }]);
});

test('a server that stays for its subagent also stays for a message that is queued meanwhile', async () => {
  const { codex, agent, send, server, reaches, workersGone, workerGone } = await createRelayedTurn();
  await send('next');
  codex.endTurn();
  const second = await server(1);
  await second.serveUntil('thread/resume');
  codex.endTurn({ id: 'turn-scout' }, 'scout');
  await second.refuse('thread/resume', 'already has an active writer');
  await second.answer('thread/queue/add');
  await reaches('handed-off', 'msg-2');
  codex.write({ method: 'turn/started', params: { threadId, turn: { id: 'turn-2' } } });
  const { AGENTHOOKS_GENERATION } = (await codex.launch()).env;
  await agent.prompt(second.frames.at(-1).params.input[0].text, { env: { AGENTHOOKS_GENERATION } });
  await reaches('completed', 'msg-2');
  await workersGone();
  expect(codex.isClosed()).toBe(false);
  codex.endTurn({ id: 'turn-2' });
  await workerGone();
});

test('closing the session closes the server in the middle of its turn', async () => {
  const { json, reaches, session } = await createRelayedTurn();
  await json(['session', 'close', '--session', threadId]);
  const { status, events } = await session();
  expect([status, events.at(-1)]).toMatchObject(['closed', { type: 'session-ended', cause: 'requested-close' }]);
  await reaches('closed-after-start');
});

test('a server that dies takes its subagent with it', async () => {
  const { codex, session, workerGone } = await createRelayedTurn();
  codex.die();
  await workerGone();
  const ending = [
    { type: 'ended', outcome: 'unknown' },
    { type: 'session-ended', cause: 'unexpected-exit' },
  ];
  expect((await session()).events.slice(-2)).toMatchObject(ending);
});

test('a subagent over the budget closes the server', async () => {
  const { codex, session, workerGone } = await createRelayedTurn(limits('liveSubagents=1'));
  startSubagent(codex, 'one-too-many');
  await workerGone();
  const { events, generation } = await session();
  expect(events.at(-1)).toMatchObject({ cause: 'unexpected-exit', reason: 'admission-failed' });
  expect(generation.turn.status).toBe('interrupted');
  expect(JSON.stringify(events)).not.toContain('one-too-many');
});
