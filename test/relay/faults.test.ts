import { expect, test } from 'vitest';
import { waitUntil } from '../support/waiting.ts';
import { createFakeCodex } from './support/fake-server.ts';
import { expectOutbox, reachStage } from './support/faults.ts';
import { limits } from './support/relay.ts';

test('the server is missing', async () => {
  const relay = await createFakeCodex();
  const sent = await relay.send('the news', ['--wait-ms', '60000'], { env: { AGENTHOOKS_CODEX_BIN: 'no-such-codex' } });
  expect(sent).toMatchObject({ status: 'failed', phase: 'starting', error: expect.stringContaining('no-such-codex') });
  await expectOutbox(relay, true);
});

test("the worker is killed once Codex's queue has the message", async () => {
  const relay = await createFakeCodex({ ended: false });
  const codex = await reachStage(relay, 'thread/resume', 'resuming');
  await codex.refuse('thread/resume', 'already has an active writer');
  await codex.answer('thread/queue/add');
  await relay.reaches('handed-off');
  process.kill(relay.workers()[0], 'SIGKILL');
  await expectOutbox(relay, false);
  await relay.agent.prompt(codex.frames.at(-1).params.input[0].text);
  expect(await relay.status()).toMatchObject({ status: 'completed' });
});

test('a wait that runs out takes the message from a stalled worker, which then starts no turn', async () => {
  const relay = await createFakeCodex();
  await relay.send('the news', ['--key', 'k']);
  const codex = await relay.server();
  await codex.serveUntil('thread/resume');
  const waited = await relay.send('the news', ['--key', 'k', '--wait-ms', '50']);
  expect(waited).toMatchObject({ status: 'timeout-before-start', waitTimedOut: true, outbox: { status: 'pending' } });
  await codex.answer('thread/resume');
  await expectOutbox(relay, true);
  expect(codex.frames.map(({ method }) => method)).not.toContain('turn/start');
});

test('without the fallback, a wait that runs out leaves the message with its worker', async () => {
  const relay = await createFakeCodex();
  const sent = await relay.send('the news', ['--no-fallback'], { env: { AGENTHOOKS_RELAY_START_WAIT_MS: '50' } });
  expect(sent).toMatchObject({ waitTimedOut: true, pending: true });
  const codex = await relay.server();
  await codex.serveUntil();
  codex.endTurn();
  await relay.reaches('completed');
  await expectOutbox(relay, false);
});

test('a doubtful delivery is repeated only by hand', async () => {
  const relay = await createFakeCodex();
  (await reachStage(relay, 'turn/start', 'connecting')).die();
  await relay.workersGone();
  expect(relay.servers).toHaveLength(1);
  await relay.json(['relay', 'retry', 'msg-1']);
  const codex = await relay.server(1);
  await codex.serveUntil();
  codex.endTurn();
  expect((await relay.reaches('completed')).error).toBeUndefined();
});

test('a wake-up that fails does not count against the limit', async () => {
  const { send, workersGone } = await createFakeCodex();
  const env = { AGENTHOOKS_CODEX_BIN: 'no-such-codex', ...limits('wakeUps=1').env };
  for (const text of ['one', 'two']) {
    expect(await send(text, ['--wait-ms', '60000'], { env })).toMatchObject({ status: 'failed' });
    await workersGone();
  }
});

test('the worker is killed while queued', async () => {
  const relay = await createFakeCodex();
  const { sandbox } = relay;
  // The worker asks git for its variables before it takes the first step.
  sandbox.write('bin/git', '#!/bin/sh\necho $$ > "$HOME/git.pid"\nexec sleep 60\n', 0o755);
  await relay.send('the news', [], { env: { PATH: `${sandbox.path('bin')}:${sandbox.env.PATH}` } });
  const pidFile = `${sandbox.home}/git.pid`;
  const git = await waitUntil(() => sandbox.exists(pidFile) && Number(sandbox.read(pidFile)));
  for (const pid of [relay.workers()[0], git]) process.kill(pid, 'SIGKILL');
  await expectOutbox(relay, true);
  expect(await relay.status()).toMatchObject({ status: 'closed-before-start', phase: 'queued' });
});
