import { expect, test } from 'vitest';
import { createRelay } from '../relay/support/relay.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { gemini } from './support/drivers/gemini.ts';
import { opencode } from './support/drivers/opencode.ts';
import { hold, say, shell, subagent } from './support/steps.ts';

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

/** A session that has had one turn and ended. */
async function createClosedSession(driver, flags = [], options = {}) {
  const context = await createAgentSandbox(driver, options);
  await context.install({});
  const { sessionId } = await context.agent.run([say('first answer')], { flags });
  const relay = createRelay(context.sandbox);
  const send = (text, ...args) => relay.json(['relay', 'send', text, '--session', sessionId, ...args]);
  return { ...context, ...relay, sessionId, send };
}

test.for([claude, codex, gemini, opencode])(
  'a closed $name session is resumed, and its model gets the message once',
  async (driver) => {
    const { sandbox, model, send, reaches, workersGone } = await createClosedSession(driver);
    sandbox.write('shot.png', Buffer.from(pixel, 'base64'));
    expect(await send('a < b, surely', '--image', 'shot.png', '--wait-ms', '60000')).toMatchObject({ accepted: true });
    await reaches('completed');
    await workersGone();
    expect([model.count('first answer'), model.count('a < b, surely')]).toEqual([1, 1]);
    expect(model.count(driver === codex ? 'data:image/png' : `Image: ${sandbox.path('shot.png')}`)).toBe(1);
  },
);

test('a resumed Codex thread keeps its sandbox, though the configured one is wider', async () => {
  const { sandbox, model, send, reaches } = await createClosedSession(codex, ['-s', 'workspace-write']);
  model.script([shell('touch inside "$HOME/outside"')]);
  await send('go on');
  await reaches('completed');
  expect([sandbox.exists('inside'), sandbox.exists(`${sandbox.home}/outside`)]).toEqual([true, false]);
});

test("a resumed Codex thread's request for approval is declined, and its turn goes on", async () => {
  const { sandbox, model, send, reaches } = await createClosedSession(codex, [], { sandboxMode: 'read-only' });
  const input = { cmd: 'touch escaped', sandbox_permissions: 'require_escalated', justification: 'Please.' };
  model.script([{ kind: 'native', call: { name: 'exec_command', input } }]);
  await send('go on');
  await reaches('completed');
  await waitUntil(() => model.requests.length === 3);
  expect(model.requests.at(-1).text).toMatch(/rejected|declined/i);
  expect(sandbox.exists('escaped')).toBe(false);
});

test("a resumed Codex thread's subagent is shown after its parent's turn, and keeps the server up", async () => {
  const { model, json, send, reaches, sessionId } = await createClosedSession(codex);
  const child = hold();
  model.script([subagent('Scout ahead.', [child.step]), () => child.reached.then(() => say('sent a scout'))]);
  await send('go on');
  await reaches('completed');
  const session = () => json(['session', 'status', '--session', sessionId]);
  expect(await session()).toMatchObject({
    status: 'monitoring',
    tasks: [{ kind: 'agent' }],
    generation: { owned: true },
  });

  await send('and another thing');
  expect(await reaches('completed', 'msg-2')).toMatchObject({ transport: 'queue' });
  child.release();
  await waitUntil(async () => (await session()).status === 'closed');
  const types = (await session()).events.slice(-3).map(({ type, outcome }) => outcome ?? type);
  expect(types).toEqual(['live', 'completed', 'session-ended']);
  expect(model.seen()).toContain('and another thing');
});

test("a resumed Codex thread's background command keeps the server up until the session is closed", async () => {
  const { model, json, send, reaches, sessionId } = await createClosedSession(codex);
  const input = { cmd: 'sleep 600', login: false, yield_time_ms: 250 };
  model.script([{ kind: 'native', call: { name: 'exec_command', input } }]);
  await send('go on');
  await reaches('completed');
  const session = (verb) => json(['session', verb, '--session', sessionId]);
  expect((await session('status')).tasks).toMatchObject([
    { kind: 'command', description: expect.stringContaining('sleep 600') },
  ]);
  await session('close');
  expect(await session('status')).toMatchObject({ status: 'closed', tasks: [] });
});
