import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { contextOf } from '../support/agent-events.ts';
import { createRelaySandbox, limits } from './support/relay.ts';

const token = 'dummy-messaging-token';

/** An idle Claude session whose inbox takes frames and does nothing with them. */
async function createInbox(owner = 'session-1') {
  const relay = await createRelaySandbox();
  const path = join(relay.sandbox.base, 'inbox.sock');
  const frames = [];
  const inbox = createServer(async (connection) => frames.push(await json(connection)));
  await once(inbox.listen(path), 'listening');
  onTestFinished(() => void inbox.close());
  const env = { CLAUDE_CODE_SESSION_ID: owner, CLAUDE_CODE_MESSAGING_SOCKET: path, CLAUDE_CODE_MESSAGING_TOKEN: token };
  await relay.agent.start({ env });
  return { ...relay, inbox, frames, env };
}

test('the prompt confirms a message, even a late one, and the token is nowhere', async () => {
  const { sandbox, agent, send, reaches, frames, env, status } = await createInbox();
  await send('news', [], { env: { ...env, ...limits('relayStartMs=4000').env } });
  expect(await reaches('unconfirmed')).toMatchObject({ transport: 'inbox', pending: false });
  expect(frames).toMatchObject([{ type: 'user', session_id: 'session-1' }]);
  expect(await agent.prompt(frames[0].message.content)).toEqual({});
  expect(await status()).toMatchObject({ status: 'completed', delivered: true });
  expect((await sandbox.run('grep', ['-r', token, sandbox.home])).exitCode).toBe(1);
});

test('a session that ends without reading it leaves it to the outbox', async () => {
  const { agent, send, reaches } = await createInbox();
  await send('news');
  await reaches('handed-off');
  await agent.send('SessionEnd');
  await reaches('closed-before-start');
  expect(contextOf(await agent.start())).toContain('news');
});

test('a socket that is gone leaves it to the outbox', async () => {
  const { send, inbox } = await createInbox();
  await once(inbox.close(), 'close');
  expect(await send('news')).toMatchObject({ reason: 'inbox-gone', outbox: { status: 'pending' } });
});

test("a socket inherited from another session is not this session's", async () => {
  const { send, env } = await createInbox('outer-session');
  expect(await send('news', [], { env })).toMatchObject({ reason: 'inbox-gone' });
});

test('a session that would hold the message for approval gets it from the outbox', async () => {
  const { sandbox, agent, send, env } = await createInbox();
  const route = () => send('news', ['--dry-run']);
  const settings = join(sandbox.home, '.claude', 'settings.json');
  sandbox.write(settings, '{"crossSessionInbound": "hold"}');
  expect(await route()).toMatchObject({ reason: 'inbox-held' });
  sandbox.write(settings, '\uFEFF{"crossSessionInbound": "hold"}');
  expect(await route()).toMatchObject({ reason: 'inbox-held' });
  sandbox.write(settings, '{}');
  await agent.stop({ permission_mode: 'bypassPermissions' }, { env });
  expect(await route()).toMatchObject({ reason: 'inbox-held' });
  sandbox.write(settings, '{"crossSessionInbound": "accept"}');
  expect(await route()).toMatchObject({ transport: 'inbox' });
});

test('a session that Claude still lists as open is not resumed', async () => {
  const { sandbox, agent, send } = await createInbox();
  await agent.send('SessionEnd');
  expect(await send('news', ['--dry-run'])).toMatchObject({ transport: 'resume' });
  const record = JSON.stringify({ pid: process.pid, sessionId: 'session-1' });
  sandbox.write(join(sandbox.home, '.claude', 'sessions', `${process.pid}.json`), record);
  expect(await send('news')).toMatchObject({ reason: 'open-elsewhere' });
});
