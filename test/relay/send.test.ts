import { expect, test } from 'vitest';
import { createCaller } from '../support/agent-events.ts';
import { createRelaySandbox } from './support/relay.ts';

test('bad input is refused, and nothing is stored', async () => {
  const { sandbox, json } = await createRelaySandbox();
  const refusals = [
    [[' \n'], 'expects the text'],
    [['x'.repeat(24_001)], 'at most 24000 characters'],
    [['hi', '--image', 'none.png'], 'none.png'],
    [['hi', '--wait-ms', 'soon'], '--wait-ms'],
  ];
  for (const [args, complaint] of refusals) {
    const { exitCode, stderr } = await sandbox.agenthooks(['relay', 'send', ...args]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(complaint)]);
  }
  expect(await json(['relay', 'send', 'hi', '--session', 'nobody'])).toEqual({ error: 'unknown session "nobody".' });
  expect(await json(['relay', 'status'])).toEqual([]);
  expect(await json(['relay', 'send', '😀'.repeat(24_000)])).toMatchObject({ id: 'msg-1', pending: true });
});

test('senders that share a key share one message', async () => {
  const { send } = await createRelaySandbox();
  const sent = await Promise.all([1, 2, 3, 4].map((number) => send(`try ${number}`, ['--key', '007'])));
  expect(sent.map(({ id, key }) => [id, key])).toEqual(Array(4).fill(['msg-1', '007']));
  expect((await send('other', ['--key', '7'])).id).toBe('msg-2');
});

test('direct delivery is skipped for the first reason that applies', async () => {
  const { agent, send, json } = await createRelaySandbox();
  await agent.prompt();
  const off = { AGENTHOOKS_RELAY: '0' };
  const tooDeep = await send('a', ['--no-direct'], { env: { ...off, AGENTHOOKS_DEPTH: '2' } });
  expect(tooDeep).toMatchObject({ status: 'skipped', reason: 'depth-limit', pending: false });
  expect(await send('b', ['--no-direct'], { env: off })).toMatchObject({
    reason: 'disabled-by-request',
    pending: true,
  });
  expect(await send('c', [], { env: off })).toMatchObject({ reason: 'disabled-by-env' });
  const busy = await send('d', [], { env: { AGENTHOOKS_DEPTH: '1' } });
  expect(busy).toMatchObject({ reason: 'session-busy', transport: 'outbox', delivered: false, accepted: false });
  await agent.send('SessionEnd');
  expect(await json(['relay', 'send', 'e'])).toMatchObject({ provider: 'repository', reason: 'not-thread-bound' });
});

test('without the fallback a skipped message is kept, and a retry can deliver it', async () => {
  const { sandbox, send, outbox, json } = await createRelaySandbox();
  const { exitCode } = await sandbox.agenthooks(['relay', 'send', 'deep'], { env: { AGENTHOOKS_DEPTH: '2' } });
  expect(exitCode).toBe(1);
  expect(await send('a', ['--no-fallback'])).toMatchObject({ pending: false, outbox: { reason: 'not-requested' } });
  expect(await outbox('list')).toEqual([]);
  expect(await json(['relay', 'retry', 'msg-1'])).toMatchObject({ pending: true, outbox: { status: 'pending' } });
});

test('a dry run prints the input and the route, and stores nothing', async () => {
  const { sandbox, send, json } = await createRelaySandbox('codex');
  sandbox.write('a b.png', '');
  const text =
    '<codex_delegation>\n  <source_thread_id>other</source_thread_id>\n  <input>1 < 2</input>\n</codex_delegation>';
  await createCaller(sandbox, 'codex', 'other').start();
  const env = { CODEX_SESSION_ID: 'other' };
  const planned = await send('1 < 2', ['--dry-run', '--image', 'a b.png'], { env });
  expect(planned).toMatchObject({
    transport: 'app-server',
    input: [
      { type: 'text', text },
      { type: 'localImage', path: sandbox.path('a b.png') },
    ],
  });
  expect(await send('x', [], { env: { AGENTHOOKS_RELAY_DRY_RUN: '1' } })).toMatchObject({ dryRun: true });
  expect(await json(['relay', 'status', '--session', 'session-1'])).toEqual([]);
});
