import { expect, test } from 'vitest';
import { callHook, createCaller, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';

const limitBytes = 32 * 1024 * 1024;
const setUp = async (settings = {}) => {
  const sandbox = await createSandbox();
  await sandbox.install({
    providers: ['claude', 'codex'],
    hooks: { guard: { on: ['pre-shell', 'stop'], deny: 'No.', ...settings } },
  });
  const send = (provider, input, native = 'PreToolUse') => callHook(sandbox, provider, native, { input });
  return { sandbox, send };
};

test.each([
  ['empty', '', 'is empty'],
  ['truncated', '{"session_id":"s","tool_input":{"command":"TOKEN=hunter2', 'not complete JSON'],
  ['binary', Buffer.from([0xff, 0xfe, 0, 1]), 'not complete JSON'],
  ['not an object', '[]', 'expected a JSON object'],
  ['unknown', '{"session_id":"s","hook_event_name":"constructor"}', '"constructor" is not a'],
  ['oversized', ' '.repeat(limitBytes + 1), 'over the limit of 32 MiB'],
])('a payload that is %s is named, and blocks nothing', async (_, input, cause) => {
  const { sandbox, send } = await setUp();
  for (const provider of ['claude', 'codex']) {
    const { exitCode, stdout, stderr } = await send(provider, input);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringContaining(cause) });
    expect(stderr.split('\n')).toEqual([expect.stringContaining(cause)]);
  }
  const { stdout: log } = await sandbox.agenthooks(['log']);
  expect(log).toContain(cause);
  expect(log).not.toContain('hunter2');
});

test('a payload of exactly the limit, with a BOM and a field of the wrong type, is judged', async () => {
  const { sandbox, send } = await setUp();
  const payload = createCaller(sandbox).payload('PreToolUse', {
    tool_name: 'Bash',
    tool_input: { command: 'x' },
    agent_id: 5,
  });
  const { stdout } = await send('claude', `\uFEFF${payload.padEnd(limitBytes - 3)}`);
  expect(decisionOf(JSON.parse(stdout))).toBe('deny');
});

test('onError: block covers a payload that cannot be read, but never holds a turn open', async () => {
  const { send } = await setUp({ onError: 'block' });
  expect(reasonOf(JSON.parse((await send('claude', '{')).stdout))).toContain('not complete JSON');
  expect(decisionOf(JSON.parse((await send('claude', '{', 'Stop')).stdout))).toBeUndefined();
});

test("a later version's entry blocks nothing", async () => {
  const { sandbox } = await setUp();
  const result = await sandbox.agenthooks(['run', '--provider', 'future', '--new-flag'], { input: '{}' });
  expect(result).toMatchObject({ exitCode: 0, stdout: '', stderr: expect.stringContaining('no provider "future"') });
});
