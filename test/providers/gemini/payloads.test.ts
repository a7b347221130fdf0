import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProvider } from '../../../src/providers/table.ts';
import { createCaller } from '../../support/agent-events.ts';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';

const expected = {
  'before-tool.shell.json': { event: 'pre-tool', tool: { class: 'shell', command: 'echo hello' } },
  'before-tool.read.json': { files: ['README.md'], tool: { class: 'read' } },
  'before-tool.agent.json': { tool: { class: 'agent' } },
  'before-tool.mcp.json': { tool: { mcp: { server: 'demo', tool: 'echo', command: expect.stringMatching(/^node /) } } },
  'after-tool.edit.json': { event: 'post-tool', files: ['a.txt'], tool: { class: 'edit' } },
  'after-tool.shell-failure.json': { event: 'post-tool' },
  'after-tool.read-failure.json': { event: 'tool-error', native: 'AfterTool' },
  'after-tool.mcp-failure.json': { event: 'tool-error' },
  'before-agent.json': { event: 'prompt', prompt: 'delegate' },
  'after-agent.json': { event: 'stop' },
  'notification.json': { event: 'notification' },
  'pre-compress.json': { event: 'gemini:PreCompress' },
};

test('every captured payload reaches a hook as an event', async () => {
  const sandbox = await createSandbox();
  const on = Object.keys(findProvider('gemini').events).map((native) => `gemini:${native}`);
  await sandbox.install({ providers: 'gemini', hooks: { record: { on, run: 'cat > ../event.json' } } });
  sandbox.write('a.txt', '');
  const directory = join(projectRoot, 'test/fixtures/gemini');
  expect(readdirSync(directory)).toEqual(expect.arrayContaining(Object.keys(expected)));
  for (const name of readdirSync(directory)) {
    const text = readFileSync(join(directory, name), 'utf8').replaceAll('/home/dev/repo', sandbox.root);
    const raw = { ...JSON.parse(text), session_id: name };
    const result = await sandbox.agenthooks(['run', '--provider', 'gemini'], { input: JSON.stringify(raw) });
    expect(result, name).toMatchObject({ exitCode: 0, stdout: '{}', stderr: '' });
    const event = JSON.parse(sandbox.read('../event.json'));
    expect(event, name).toMatchObject({ native: raw.hook_event_name, session: { id: name }, raw, ...expected[name] });
  }
});

test('a session ends once, however often it says so, and again after a resume', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'gemini', hooks: { end: { on: 'session-end', run: 'echo end >> ends' } } });
  const { send } = createCaller(sandbox, 'gemini');
  for (const native of ['SessionStart', 'SessionEnd', 'SessionEnd', 'SessionStart', 'SessionEnd']) await send(native);
  expect(sandbox.read('ends')).toBe('end\nend\n');
});

test("prompt hooks get the person's words, and not a stop hook's reason or our context", async () => {
  const sandbox = await createSandbox();
  sandbox.write('echo.mjs', 'export default ({ prompt }) => ({ context: prompt });');
  const hooks = { echo: { on: 'prompt', module: 'echo.mjs' }, gate: { on: 'stop', run: 'exit 1' } };
  await sandbox.install({ providers: 'gemini', hooks });
  const { send } = createCaller(sandbox, 'gemini');
  const echo = async (prompt) => (await send('BeforeAgent', { prompt })).hookSpecificOutput?.additionalContext;
  expect(await echo('<hook_context>Ours.</hook_context>\n\n[agenthooks] is what?')).toBe('[agenthooks] is what?');
  expect(await echo((await send('AfterAgent')).reason)).toBeUndefined();
});
