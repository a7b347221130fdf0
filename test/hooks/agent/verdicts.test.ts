import { expect, test } from 'vitest';
import { contextOf, createCaller, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';

const answering = (on, verdict) => ({ on, output: 'json', run: `echo noise >&2; echo '${JSON.stringify(verdict)}'` });
const setUp = async (hooks) => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: ['claude', 'codex'], hooks });
  return { sandbox, claude: createCaller(sandbox, 'claude'), codex: createCaller(sandbox, 'codex') };
};

test('deny beats ask beats allow, and success is no opinion', async () => {
  const { claude } = await setUp({
    passes: { on: 'pre-shell', run: 'echo fine' },
    allows: { ...answering('pre-shell', { decision: 'allow' }), command: ['a', 'b', 'c'] },
    asks: { on: 'pre-shell', command: ['b', 'c'], ask: 'Sure?' },
    denies: { on: 'pre-shell', command: 'c', deny: 'No.' },
  });
  expect(await claude.shell('z')).toEqual({});
  expect(decisionOf(await claude.shell('a'))).toBe('allow');
  expect(decisionOf(await claude.shell('b'))).toBe('ask');
  expect(reasonOf(await claude.shell('c'))).toBe('[agenthooks] denies: No.');
});

test('where the provider cannot ask, ask denies, and the person hears of it once', async () => {
  const { codex } = await setUp({ asks: { on: 'pre-shell', ask: 'Sure?' } });
  const reply = await codex.shell('x');
  expect(decisionOf(reply)).toBe('deny');
  expect(reasonOf(reply)).toMatch(/Sure\?[\s\S]*Codex cannot ask/);
  expect(reply.systemMessage).toContain('"ask" counts as "deny"');
  expect((await codex.shell('y')).systemMessage).toBeUndefined();
});

test('a bare allow, which Codex would choke on, is dropped visibly', async () => {
  const { codex } = await setUp({ allows: answering('pre-shell', { decision: 'allow' }) });
  expect(await codex.shell('x')).toEqual({ systemMessage: expect.stringContaining('cannot take "allow"') });
});

test('input and output are replaced in each dialect', async () => {
  const { claude, codex } = await setUp({
    input: answering('pre-shell', { input: { command: 'safe' } }),
    output: answering('post-shell', { output: 'masked' }),
  });
  const updatedInput = { command: 'safe' };
  expect((await claude.shell('x')).hookSpecificOutput).toEqual({ hookEventName: 'PreToolUse', updatedInput });
  expect((await codex.shell('x')).hookSpecificOutput).toEqual({
    hookEventName: 'PreToolUse',
    permissionDecision: 'allow',
    updatedInput,
  });
  const ran = { tool_name: 'Bash', tool_input: { command: 'x' } };
  const claudeReply = await claude.send('PostToolUse', {
    ...ran,
    tool_response: { stdout: 'a', stderr: 'b', isImage: false },
  });
  expect(claudeReply.hookSpecificOutput.updatedToolOutput).toEqual({ stdout: 'masked', stderr: '', isImage: false });
  expect(await codex.send('PostToolUse', { ...ran, tool_response: 'a' })).toEqual({
    decision: 'block',
    reason: 'masked',
  });
});

test('a failure after a tool is feedback, and leaves the output in place', async () => {
  const { claude, codex, sandbox } = await setUp({
    lint: { on: ['post-edit', 'post-shell'], run: "printf '\\033[31mbad\\033[0m'; exit 3" },
  });
  sandbox.write('a.ts', '');
  const reason = '[agenthooks] lint failed (exit 3):\nbad';
  expect(await claude.postEdit('a.ts')).toEqual({ decision: 'block', reason });
  expect(await codex.postEdit('a.ts')).toEqual({
    hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: reason },
  });
  expect(
    contextOf(
      await claude.send('PostToolUseFailure', {
        tool_name: 'Bash',
        tool_input: { command: 'x' },
        error: 'Exit code 1',
      }),
    ),
  ).toBe(reason);
});

test('permission requests are answered in their own shape', async () => {
  const { claude, codex } = await setUp({
    no: { on: 'permission', command: 'sudo', deny: 'No.' },
    yes: { ...answering('permission', { decision: 'allow' }), command: 'ls' },
    open: { on: 'permission', command: 'cp', ask: 'Sure?' },
  });
  for (const agent of [claude, codex]) {
    const request = async (command) =>
      (await agent.send('PermissionRequest', { tool_name: 'Bash', tool_input: { command } })).hookSpecificOutput
        ?.decision;
    expect(await request('sudo x')).toEqual({ behavior: 'deny', message: '[agenthooks] no: No.' });
    expect(await request('ls')).toEqual({ behavior: 'allow' });
    expect(await request('cp a b')).toBeUndefined();
  }
});

test('context comes from text and from output, and goes to the person where the model cannot have it', async () => {
  const { claude } = await setUp({
    rules: { on: ['session-start', 'stop'], context: 'Use tabs.' },
    branch: { on: ['session-start', 'pre-shell'], run: 'echo on {branch}' },
  });
  expect(contextOf(await claude.start())).toBe('Use tabs.\n\non main');
  expect(await claude.shell('x')).toEqual({});
  expect(await claude.stop()).toEqual({
    systemMessage: expect.stringMatching(/^Use tabs\.\n.*cannot give the model context/),
  });
});

test.each([
  ['a missing command', { run: 'no-such-command' }, 'exit 127'],
  ['a file that is not executable', { run: './agenthooks.yaml' }, 'exit 126'],
  ['a signal', { run: 'kill -9 $$' }, 'SIGKILL'],
  ['a signal to its child', { run: "sh -c 'kill -SEGV $$'; exit" }, 'SIGSEGV'],
  ['a timeout', { run: 'sleep 100', timeout: '200ms' }, 'timed out after 200ms'],
  ['a missing module', { module: 'gone.ts' }, 'gone.ts'],
  [
    'an answer that is no verdict',
    answering('pre-shell', { decision: 'block' }),
    'decision: expected "allow", "ask" or "deny"',
  ],
])('%s is not a deny, unless onError says so', async (_, action, cause) => {
  const { claude } = await setUp({
    lenient: { ...action, on: 'pre-shell', command: 'a' },
    strict: { ...action, on: 'pre-shell', command: 'b', onError: 'block' },
  });
  expect(await claude.shell('a')).toEqual({ systemMessage: expect.stringContaining(cause) });
  expect(reasonOf(await claude.shell('b'))).toContain(cause);
});

test('a native event reaches its hook under its own name', async () => {
  const { claude, sandbox } = await setUp({ batch: { on: 'claude:PostToolBatch', run: 'cat > event.json' } });
  await claude.send('PostToolBatch', { tool_calls: [] });
  expect(JSON.parse(sandbox.read('event.json'))).toMatchObject({
    event: 'claude:PostToolBatch',
    raw: { tool_calls: [] },
  });
});

test('a huge output keeps its start and its end', async () => {
  const { claude } = await setUp({ loud: { on: 'pre-shell', run: 'echo first; seq 3000000; echo last; exit 1' } });
  const reason = reasonOf(await claude.shell('x'));
  expect(reason).toMatch(/first\n1\n[\s\S]*left out[\s\S]*3000000\nlast$/);
  expect(reason.length).toBeLessThan(10_000);
});
