import { expect, test } from 'vitest';
import { createRelay } from '../relay/support/relay.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { say, shell } from './support/steps.ts';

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

test.for([claude, codex])('a closed $name session is resumed, and its model gets the message once', async (driver) => {
  const { sandbox, model, send, reaches, workersGone } = await createClosedSession(driver);
  sandbox.write('shot.png', Buffer.from(pixel, 'base64'));
  expect(await send('a < b, surely', '--image', 'shot.png', '--wait-ms', '60000')).toMatchObject({ accepted: true });
  await reaches('completed');
  await workersGone();
  expect([model.count('first answer'), model.count('a &lt; b, surely')]).toEqual([1, 1]);
  expect(model.count(driver === codex ? 'data:image/png' : `Image: ${sandbox.path('shot.png')}`)).toBe(1);
});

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
