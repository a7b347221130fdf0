import { expect, test } from 'vitest';
import { createRelay } from '../../relay/support/relay.ts';
import { callHook, createCaller } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { replayFixtures } from '../support.ts';

const lint = { on: 'post-edit', run: '! grep -H BROKEN {files}' };

async function arrange(hooks) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'kimi', hooks });
  const { payload } = createCaller(sandbox, 'kimi');
  const send = async (native, fields = {}) =>
    (await callHook(sandbox, 'kimi', native, { input: payload(native, fields) })).stdout;
  const edit = (path, content) => {
    sandbox.write(path, content);
    return send('PostToolUse', { tool_name: 'Write', tool_input: { path } });
  };
  return {
    sandbox,
    send,
    edit,
    prompt: (text = 'Go.') => send('UserPromptSubmit', { prompt: [{ type: 'text', text }] }),
  };
}

test('every captured payload reaches a hook as an event, and gets empty output', async () => {
  expect(await replayFixtures('kimi', () => ['--provider', 'kimi'])).toMatchObject({
    'UserPromptSubmit.json': { event: 'prompt', prompt: 'hello there' },
    'PreToolUse-Edit.json': { event: 'pre-tool', files: ['a.txt'], tool: { class: 'edit' } },
    'PreToolUse-mcp.json': { tool: { mcp: { server: 'demo', tool: 'echo_text' } } },
    'PostToolUse-Bash.json': { tool: { class: 'shell', id: 'call_my2wa26q1', output: 'hi\n' } },
    'PostToolUseFailure-Bash.json': { event: 'tool-error', tool: { output: expect.stringContaining('code 3') } },
    'SubagentStop.json': { event: 'subagent-stop', session: { agent: 'coder' } },
  });
});

test('feedback waits for the stop, denies no tool, and is dropped once a later edit passes', async () => {
  const { send, edit } = await arrange({ lint });
  expect([await edit('a', 'BROKEN'), await edit('b', 'BROKEN'), await edit('a', 'fine')]).toEqual(['', '', '']);
  expect(await send('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } })).toBe('');
  expect(JSON.parse(await send('Stop')).hookSpecificOutput).toEqual({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringMatching(/^\[agenthooks] lint failed.*\nb:BROKEN$/),
  });
  expect(await send('Stop')).toBe('');
});

test('context alone continues no turn, and outlasts a refused prompt', async () => {
  const { send, edit, prompt } = await arrange({
    note: { on: 'post-edit', context: 'Update the docs.' },
    guard: { on: 'prompt', match: 'hunter2', deny: 'No.' },
  });
  await edit('a', '');
  expect(await send('Stop')).toBe('');
  expect(await prompt('hunter2')).not.toContain('docs');
  expect([await prompt(), await prompt()]).toEqual(['{"message":"Update the docs."}', '']);
});

test("a stop that may be a subagent's gets neither feedback nor messages", async () => {
  const { sandbox, send, edit, prompt } = await arrange({ lint });
  await prompt();
  await send('SubagentStart', { agent_name: 'coder' });
  await edit('a', 'BROKEN');
  await createRelay(sandbox).send('For the parent.');
  expect(await send('Stop')).toBe('');
  await send('SubagentStop', { agent_name: 'coder' });
  expect(await send('Stop')).toMatch(/a:BROKEN.*For the parent\./);
});

test("a subagent's stop that names no subagent takes no feedback", async () => {
  const { send, edit, prompt } = await arrange({ lint });
  await prompt();
  await edit('a', 'BROKEN');
  expect(await send('SubagentStop')).toBe('');
  expect(await send('Stop')).toContain('a:BROKEN');
});

test.for([[[]], [['--async']]])("nor does it end its parent's turn: %j", async ([flags]) => {
  const { sandbox, prompt } = await arrange({ lint });
  const { payload } = createCaller(sandbox, 'kimi');
  const isOpenAfter = async (native) => {
    await sandbox.agenthooks(['run', '--provider', 'kimi', '--event', native, ...flags], { input: payload(native) });
    const { stdout } = await sandbox.agenthooks(['session', 'status', '--session', 'session-1', '--json']);
    return JSON.parse(stdout).turnOpen;
  };
  await prompt();
  expect([await isOpenAfter('SubagentStop'), await isOpenAfter('Stop')]).toEqual([true, false]);
});
