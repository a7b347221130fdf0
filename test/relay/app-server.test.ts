import { expect, test } from 'vitest';
import { contextOf } from '../support/agent-events.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { createFakeCodex, threadId } from './support/fake-server.ts';

test('the worker resumes the thread in its last sandbox, and starts a turn with text and images', async () => {
  const { sandbox, send, server, reaches, workersGone } = await createFakeCodex();
  sandbox.write('shot.png', '');
  const env = {
    GIT_INDEX_FILE: '.git/index',
    CLAUDE_CODE_MESSAGING_TOKEN: 'dummy',
    AGENTHOOKS_DEPTH: '0',
    AGENTHOOKS_DISPATCH: 'read-only',
  };
  const sent = await send('look', ['--image', 'shot.png'], { env });
  expect(sent).toMatchObject({ transport: 'app-server', imageDelivery: 'attachments', pending: true });
  const codex = await server();
  await codex.serveUntil();
  expect(await reaches('started')).toMatchObject({ turnId: 'turn-1', accepted: true, delivered: false, pending: true });
  const [launch, ...frames] = codex.frames;
  expect(launch).toMatchObject({
    args: ['app-server', '--listen', 'stdio://'],
    cwd: sandbox.root,
    env: { AGENTHOOKS_DEPTH: '1' },
  });
  expect(Object.keys(launch.env).filter((name) => /^(GIT_INDEX|CLAUDE|AGENTHOOKS_DISPATCH|TMPDIR)/.test(name))).toEqual(
    [],
  );
  const config = { sandbox_workspace_write: { writable_roots: ['/data'], network_access: false } };
  const input = [
    { type: 'text', text: expect.stringContaining('<input>look</input>') },
    { type: 'localImage', path: sandbox.path('shot.png') },
  ];
  expect(frames).toMatchObject([
    { method: 'initialize', params: { capabilities: { experimentalApi: true } } },
    { method: 'initialized' },
    { method: 'thread/read' },
    { method: 'thread/resume', params: { threadId, excludeTurns: true, sandbox: 'workspace-write', config } },
    { method: 'turn/start', params: { threadId, input } },
  ]);
  codex.endTurn();
  expect(await reaches('completed')).toMatchObject({ delivered: true, accepted: true, pending: false });
  await workersGone();
  expect(isRunning(launch.pid)).toBe(false);
});

test("the server's requests are declined, and neither they nor noise nor other turns finish the message", async () => {
  const { send, server, reaches, status } = await createFakeCodex();
  await send('hi');
  const codex = await server();
  const { id } = await codex.serveUntil('turn/start');
  codex.write({ id, method: 'item/commandExecution/requestApproval', params: {} });
  codex.write({ id: 0, method: 'item/fileChange/requestApproval', params: {} });
  codex.writeBytes('not json\nnull\n');
  codex.write({ id: 'x', method: 'item/tool/call', params: {} });
  await waitUntil(() => codex.frames.at(-1).id === 'x');
  const decline = { decision: 'decline' };
  expect(codex.frames.slice(-3)).toMatchObject([{ id, result: decline }, { id: 0, result: decline }, { error: {} }]);
  expect(await status()).toMatchObject({ status: 'connecting' });

  codex.write({ method: 'turn/started', params: { threadId, turn: { id: 'turn-1' } } });
  codex.endTurn({}, 'subagent');
  codex.endTurn({ id: 'turn-0' });
  await reaches('started');
  const turn = { id: 'turn-1', status: 'failed', error: { message: 'quota\u2028😀' } };
  const bytes = Buffer.from(`${JSON.stringify({ method: 'turn/completed', params: { threadId, turn } })}\n`);
  const middle = bytes.indexOf('😀') + 2;
  codex.writeBytes(bytes.subarray(0, middle));
  expect(await status()).toMatchObject({ status: 'started' });
  codex.writeBytes(bytes.subarray(middle));
  const failed = await reaches('failed-after-start');
  expect(failed).toMatchObject({ accepted: true, pending: false, error: expect.stringMatching(/quota\u2028😀$/) });
});

test('a thread whose sandbox cannot be established is not resumed', async () => {
  const { send, server, reaches } = await createFakeCodex({ policy: { type: 'external-sandbox' } });
  await send('hi');
  const codex = await server();
  await codex.serveUntil('thread/read');
  await codex.answer('thread/read', { thread: { path: null } });
  expect(await reaches('skipped')).toMatchObject({ reason: 'sandbox-unknown', outbox: { status: 'pending' } });
  expect(codex.frames.map(({ method }) => method)).not.toContain('thread/resume');
});

test("a thread that is open elsewhere gets it through Codex's queue, and its prompt confirms it", async () => {
  const { agent, send, server, reaches, status } = await createFakeCodex({ ended: false });
  await send('hi');
  const codex = await server();
  await codex.serveUntil('thread/resume');
  await codex.refuse('thread/resume', `thread ${threadId} already has an active writer`);
  await codex.answer('thread/queue/add');
  expect(await reaches('handed-off')).toMatchObject({ transport: 'queue', pending: true, accepted: false });
  expect(await agent.prompt('the person types first')).toEqual({});
  expect(await status()).toMatchObject({ status: 'handed-off' });
  expect(await send('second')).toMatchObject({ reason: 'session-busy' });
  const context = contextOf(await agent.prompt(codex.frames.at(-1).params.input[0].text));
  expect(context.match(/<input>.*</g)).toEqual(['<input>second<']);
  expect(await status()).toMatchObject({ status: 'completed', delivered: true });
});

test('a message that had to wait for a worker gets the next one', async () => {
  const { send, server, reaches } = await createFakeCodex();
  await send('first');
  expect(await send('second')).toMatchObject({ reason: 'session-busy' });
  for (const [index, text] of ['first', 'second'].entries()) {
    const codex = await server(index);
    expect(JSON.stringify(await codex.serveUntil('turn/start'))).toContain(text);
    await codex.serveUntil();
    codex.endTurn();
  }
  expect((await reaches('completed', 'msg-2')).outbox).toBeUndefined();
});
