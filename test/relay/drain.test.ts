import { expect, test } from 'vitest';
import { contextOf, createCaller } from '../support/agent-events.ts';
import { executable } from '../support/sandbox.ts';
import { createRelaySandbox, limits } from './support/relay.ts';

test.for(['claude', 'codex'])('%s gets a message after its next tool call, once', async (provider) => {
  const { sandbox, agent, send, status } = await createRelaySandbox(provider);
  await agent.prompt();
  await send('the <finding>');
  expect(await agent.shell('ls')).toEqual({});
  expect(await agent.postEdit('a', { agent_id: 'child', agent_type: 'worker' })).toEqual({});
  expect(await createCaller(sandbox, provider, 'session-2').prompt()).toEqual({});
  expect(contextOf(await agent.postEdit('a'))).toContain('the <finding>');
  expect(await agent.postEdit('b')).toEqual({});
  expect(await agent.stop()).toEqual({});
  expect(await status()).toMatchObject({ delivered: true, pending: false, transport: 'outbox' });
});

test('messages continue a stopping turn three times for each prompt from the person', async () => {
  const { agent, send } = await createRelaySandbox();
  await agent.prompt();
  for (const round of [1, 2, 3]) {
    await send(`round ${round}`);
    const reply = await agent.stop();
    expect([reply.decision, contextOf(reply)]).toEqual(['block', expect.stringContaining(`round ${round}`)]);
    // Some agents report our own text as a prompt.
    await agent.prompt(round === 1 ? reply.reason : contextOf(reply));
  }
  await send('round 4');
  expect(await agent.stop()).toEqual({ systemMessage: expect.stringContaining('msg-4 waits for your next prompt') });
  expect(await send('round 5')).toMatchObject({ reason: 'wake-limit' });
  expect(contextOf(await agent.prompt())).toMatch(/round 4.*round 5/s);
  await send('round 6');
  expect(contextOf(await agent.stop())).toContain('round 6');
});

test('a message rides along with a failing stop hook, and wakes nobody', async () => {
  const { agent, send } = await createRelaySandbox('codex', {
    hooks: { gate: { on: 'stop', run: 'echo broken; false' } },
  });
  await agent.prompt();
  await send('news');
  expect((await agent.stop({}, limits('wakeUps=0'))).reason).toMatch(/broken.*news/s);
});

test('a message that arrives as the turn stops is either taken by the stop or finds the session idle', async () => {
  const { agent, send } = await createRelaySandbox();
  for (let round = 0; round < 12; round++) {
    await agent.prompt();
    const delay = new Promise((resolve) => setTimeout(resolve, round * 10));
    const [sent, reply] = await Promise.all([send(`race ${round}`), delay.then(() => agent.stop())]);
    expect(sent.reason).toBe(contextOf(reply)?.includes(`race ${round}`) ? 'session-busy' : 'inbox-gone');
  }
});

test('a refused prompt takes no message with it', async () => {
  const hooks = { guard: { on: 'prompt', match: 'secret', deny: 'No.' } };
  const { agent, send } = await createRelaySandbox('claude', { hooks });
  await send('news');
  expect(contextOf(await agent.prompt('a secret'))).toBeUndefined();
  expect((await send('more')).reason).not.toBe('session-busy');
  expect(contextOf(await agent.prompt())).toContain('news');
});

test('a hook whose reply nobody reads loses nothing', async () => {
  const { sandbox, agent, send, status } = await createRelaySandbox();
  await send('news');
  const hook = sandbox.run(executable, ['run', '--provider', 'claude'], {
    input: agent.payload('PostToolUse', { tool_name: 'Bash', tool_input: {} }),
    buffer: false,
  });
  hook.stdout.destroy();
  await hook;
  expect(await status()).toMatchObject({ delivered: false, outbox: { status: 'pending' } });
  expect(contextOf(await agent.prompt())).toContain('news');
});

test('more than fits in one reply waits for the next', async () => {
  const { agent, send } = await createRelaySandbox();
  for (const letter of 'xyz') await send(letter.repeat(4000));
  expect(contextOf(await agent.prompt()).match(/(.)\1{3999}/g)).toHaveLength(2);
  expect(contextOf(await agent.postEdit('a'))).toContain('z'.repeat(4000));
});

test("the repository session's messages go to the next prompt that a person is watching", async () => {
  const { agent, json } = await createRelaySandbox();
  await agent.send('SessionEnd');
  await json(['relay', 'send', 'for anyone']);
  expect(await agent.prompt('go', { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } })).toEqual({});
  expect(await agent.prompt('go', { env: { AGENTHOOKS_DEPTH: '0' } })).toEqual({});
  expect(await agent.postEdit('a')).toEqual({});
  expect(await agent.stop()).toEqual({});
  expect(contextOf(await agent.prompt())).toContain('for anyone');
});

test('pruning removes delivered messages and keeps the others', async () => {
  const { sandbox, agent, send, status } = await createRelaySandbox();
  await send('old');
  await agent.prompt();
  await send('waiting');
  await createCaller(sandbox, 'claude', 'session-2').start(limits('pruneIntervalMs=0,retentionMs=0'));
  expect((await status('msg-1')).error).toContain('unknown message');
  expect(await status('msg-2')).toMatchObject({ pending: true });
});

test('a message that would be cut off beside long context waits for the stop', async () => {
  const { sandbox, agent, send } = await createRelaySandbox();
  await sandbox.install({ providers: 'claude', hooks: { long: { on: 'post-edit', context: 'x'.repeat(9450) } } }, [
    '--yes',
  ]);
  await agent.prompt();
  await send('the finding');
  expect(contextOf(await agent.postEdit('a'))).not.toContain('the finding');
  expect(contextOf(await agent.stop())).toContain('the finding');
});
