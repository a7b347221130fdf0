import { expect, test } from 'vitest';
import { contextOf } from '../support/agent-events.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { createFakeCodex } from './support/fake-server.ts';
import { limits } from './support/relay.ts';

/** The outbox has the message exactly when the server cannot have had it. */
async function expectOutbox({ agent, workersGone }, hasIt) {
  await workersGone();
  const contexts = [contextOf(await agent.prompt()), contextOf(await agent.postEdit('a'))];
  expect(contexts).toEqual([hasIt ? expect.stringContaining('the news') : undefined, undefined]);
}

const stages = [
  ['initialize', 'starting', 'before-start'],
  ['thread/resume', 'resuming', 'before-start'],
  ['turn/start', 'connecting', undefined],
  [undefined, 'started', 'after-start'],
];

async function reachStage(relay, method, phase, options?) {
  await relay.send('the news', [], options);
  const codex = await relay.server();
  await codex.serveUntil(method);
  await relay.reaches(phase);
  return codex;
}

test('the server is missing', async () => {
  const relay = await createFakeCodex();
  const sent = await relay.send('the news', ['--wait-ms', '60000'], { env: { AGENTHOOKS_CODEX_BIN: 'no-such-codex' } });
  expect(sent).toMatchObject({ status: 'failed', phase: 'starting', error: expect.stringContaining('no-such-codex') });
  await expectOutbox(relay, true);
});

test.for(stages.slice(0, 3))('the server refuses %s', async ([method, phase]) => {
  const relay = await createFakeCodex();
  await (await reachStage(relay, method, phase)).refuse(method, 'is archived');
  expect(await relay.reaches('failed')).toMatchObject({ phase, error: expect.stringContaining('is archived') });
  await expectOutbox(relay, true);
});

for (const [method, phase, when] of stages) {
  test(`the server dies while ${phase}`, async () => {
    const relay = await createFakeCodex();
    (await reachStage(relay, method, phase)).die();
    const ended = await relay.reaches(when ? `closed-${when}` : 'unconfirmed');
    expect(ended).toMatchObject({ phase, delivered: false, accepted: phase === 'started' });
    expect(ended.error).toBe(`${'x'.repeat(5990)}last words`);
    await expectOutbox(relay, when === 'before-start');
  });

  test(`the server stalls while ${phase}`, async () => {
    const relay = await createFakeCodex();
    const options =
      phase === 'started' ? { env: { AGENTHOOKS_RELAY_TIMEOUT_MS: '8000' } } : limits('relayStartMs=8000');
    const codex = await reachStage(relay, method, phase, options);
    await relay.reaches(when ? `timeout-${when}` : 'unconfirmed');
    await expectOutbox(relay, when === 'before-start');
    expect(isRunning((await codex.launch()).pid)).toBe(false);
  });

  test(`the worker is killed while ${phase}`, async () => {
    const relay = await createFakeCodex();
    const codex = await reachStage(relay, method, phase);
    process.kill(relay.workers()[0], 'SIGKILL');
    await waitUntil(codex.isClosed);
    await expectOutbox(relay, when === 'before-start');
    expect(await relay.status()).toMatchObject({ status: when ? `closed-${when}` : 'unconfirmed' });
  });
}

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
