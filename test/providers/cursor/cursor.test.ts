// Cursor cannot be run here, so these payloads are written from its documentation.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEntries } from '../../support/entries.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { waitUntil } from '../../support/waiting.ts';

const hooksFile = '.cursor/hooks.json';
const shell = (command) => ({ tool_name: 'Shell', tool_input: { command }, tool_use_id: command, cwd: '' });
const record = (on, filters = {}) => ({ record: { on, ...filters, run: 'cat >> events; echo >> events' } });

async function arrange(hooks, providers = ['cursor']) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers, hooks });
  return { sandbox, ...actAsCursor(sandbox) };
}

function actAsCursor(sandbox) {
  const common = {
    conversation_id: 'chat-1',
    generation_id: 'turn-1',
    cursor_version: '2026.09.10',
    workspace_roots: [sandbox.root],
  };
  /** Cursor appends the payload to the command's text, as a here-document. */
  const call = async (command, native, fields, cwd = sandbox.root) => {
    const payload = JSON.stringify({ ...common, hook_event_name: native, ...fields });
    const result = await sandbox.run('/bin/sh', ['-c', `${command} <<'PAYLOAD'\n${payload}\nPAYLOAD`], {
      cwd,
      env: { CURSOR_PROJECT_DIR: sandbox.root, CLAUDE_PROJECT_DIR: sandbox.root },
    });
    expect(result.exitCode, result.stderr).toBe(0);
    return JSON.parse(result.stdout);
  };
  const entry = (native, file = hooksFile) => JSON.parse(sandbox.read(file)).hooks[native]?.[0];
  const events = () =>
    sandbox
      .read('events')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { call, entry, events, send: (native, fields = {}) => call(entry(native).command, native, fields) };
}

test('a guard denies in its dialect, and `ask` denies because Cursor would not enforce it', async () => {
  const { send, entry } = await arrange({
    guard: { on: 'pre-shell', command: 'rm -r', deny: 'No.' },
    push: { on: 'pre-shell', command: 'git push', ask: 'Sure?' },
  });
  expect([entry('preToolUse').matcher, entry('beforeMCPExecution')]).toEqual(['^(Shell)$', undefined]);
  const reason = '[agenthooks] guard: No.';
  expect(await send('preToolUse', shell('rm -r "$(x)"'))).toEqual({
    permission: 'deny',
    user_message: reason,
    agent_message: reason,
  });
  expect(await send('preToolUse', shell('git push'))).toMatchObject({
    permission: 'deny',
    agent_message: expect.stringContaining('cannot ask'),
  });
  expect(await send('preToolUse', shell('ls'))).toEqual({});
});

test('context, feedback, a new input and a refused prompt each take their own key', async () => {
  const { sandbox, send } = await arrange({
    start: { on: 'session-start', context: 'Hello.' },
    secret: { on: 'prompt', match: 'hunter2', deny: 'No.' },
    rewrite: { on: 'pre-shell', run: `echo '{"input":{"command":"new"}}'`, output: 'json' },
    lint: { on: 'post-edit', run: 'echo {files} is untidy; exit 1' },
  });
  sandbox.write('a.ts', '');
  expect(await send('sessionStart')).toEqual({ additional_context: 'Hello.' });
  expect(await send('beforeSubmitPrompt', { prompt: 'hunter2' })).toEqual({
    continue: false,
    user_message: '[agenthooks] secret: No.',
  });
  expect(await send('preToolUse', shell('old'))).toEqual({ updated_input: { command: 'new' } });
  const edit = { tool_name: 'Write', tool_input: { file_path: sandbox.path('a.ts') }, tool_output: '{}' };
  expect(await send('postToolUse', edit)).toEqual({ additional_context: expect.stringContaining('a.ts is untidy') });
});

test('a failing stop hook follows up three times, and never after the person has aborted', async () => {
  const { sandbox, send } = await arrange({ gate: { on: 'stop', deny: 'Red.' } });
  await send('beforeSubmitPrompt', { prompt: 'Go.' });
  expect(await send('stop', { status: 'aborted', loop_count: 0 })).toEqual({});
  expect(JSON.parse((await sandbox.agenthooks(['session', 'list', '--json'])).stdout)[0].turnOpen).toBeFalsy();
  for (const count of [0, 1, 2]) {
    const { followup_message: prompt } = await send('stop', { status: 'completed', loop_count: count });
    expect(prompt).toContain('Red.');
    await send('beforeSubmitPrompt', { prompt });
  }
  expect(await send('stop', { status: 'completed', loop_count: 3 })).toEqual({});
});

test('an MCP call, which fires two events, is seen once, with its server', async () => {
  const { send, events } = await arrange(record('pre-tool', { tool: 'mcp' }));
  await send('preToolUse', { tool_name: 'MCP:search', tool_input: { q: 'x' } });
  const url = 'https://docs.example/mcp';
  await send('beforeMCPExecution', {
    tool_name: 'search',
    tool_input: '{"q":"x"}',
    mcp_server_name: 'docs',
    url: `${url}?key=S3CRET`,
  });
  expect(events().map(({ tool }) => tool)).toMatchObject([
    { input: { q: 'x' }, mcp: { server: 'docs', tool: 'search', url } },
  ]);
});

test("its own entry and Claude's, run at once, run a hook once", async () => {
  const { sandbox, call, entry, events } = await arrange(record('pre-shell'), ['claude', 'cursor']);
  const commands = [entry('preToolUse').command, ...readEntries(sandbox, '.claude/settings.json', 'PreToolUse')];
  for (const text of ['one', 'two'])
    await Promise.all(commands.map((command) => call(command, 'preToolUse', shell(text))));
  expect(events().map(({ tool }) => tool.command)).toEqual(['one', 'two']);
});

test("Claude's entries alone serve it, from the project's, the local and the user's file together", async () => {
  const { sandbox, call, events } = await arrange(
    { ...record(['pre-tool', 'session-end']), gate: { on: 'stop', run: 'exit 1' } },
    ['claude'],
  );
  const borrow = (claudeEvent, ...rest) => call(readEntries(sandbox, '.claude/settings.json', claudeEvent)[0], ...rest);
  const mcp = { tool_name: 'MCP:search', tool_input: {} };
  for (const cwd of [sandbox.root, sandbox.root, sandbox.home]) await borrow('PreToolUse', 'preToolUse', mcp, cwd);
  expect(await borrow('Stop', 'stop', { status: 'completed' })).toHaveProperty('followup_message');
  await borrow('SessionEnd', 'sessionEnd', {});
  await waitUntil(() => sandbox.read('events').endsWith('\n') && events().length > 1);
  expect(events()).toMatchObject([
    { provider: 'cursor', event: 'pre-tool', session: { id: 'chat-1' } },
    { provider: 'cursor', event: 'session-end' },
  ]);
});

test("a user's entry, which runs in Cursor's own directory, finds the workspace", async () => {
  const sandbox = await createSandbox();
  sandbox.write(
    join(sandbox.home, '.config/agenthooks/config.yaml'),
    JSON.stringify({ providers: 'cursor', hooks: record('pre-shell') }),
  );
  await sandbox.agenthooks(['install', '--user'], { reject: true });
  const { call, entry, events } = actAsCursor(sandbox);
  await call(
    entry('preToolUse', join(sandbox.home, hooksFile)).command,
    'preToolUse',
    shell('ls'),
    join(sandbox.home, '.cursor'),
  );
  expect(events()).toMatchObject([{ root: sandbox.root, cwd: sandbox.root }]);
});

test('a commit from its shell starts background hooks for its conversation, whose next tool call gets the result', async () => {
  const { sandbox, send } = await arrange({
    review: { on: 'post-commit', async: true, run: 'echo A defect.; exit 1' },
  });
  await send('beforeSubmitPrompt', { prompt: 'Go.' });
  await sandbox.git('add', '-A');
  await sandbox.run('git', ['commit', '-m', 'Change'], { env: { CURSOR_CONVERSATION_ID: 'chat-1' }, reject: true });
  const reply = await waitUntil(async () => (await send('postToolUse', shell('ls'))).additional_context);
  expect(reply).toContain('A defect.');
});

test('for a teammate without agenthooks every entry answers {}, and none holds what Cursor takes for a comment', async () => {
  const { sandbox: author } = await arrange({ guard: { on: ['pre-tool', 'post-tool'], run: 'exit 1' } });
  const teammate = await createSandbox();
  teammate.write(hooksFile, author.read(hooksFile));
  expect(author.read(hooksFile)).not.toMatch(/\/[/*]/);
  for (const native of Object.keys(JSON.parse(author.read(hooksFile)).hooks)) {
    expect(await actAsCursor(teammate).send(native, shell('ls'))).toEqual({});
  }
});

test.for([
  undefined,
  '{"version":1}',
  '{"version": 1, "hooks": {}}\n',
  '{"hooks":{"stop":[{"command":"mine"}]}}',
  '{\r\n\t// Mine.\r\n\t"version": 1,\r\n\t"hooks": {\r\n\t\t"stop": [\r\n\t\t\t{ "command": "mine" }\r\n\t\t]\r\n\t}\r\n}\r\n',
])('a second install changes nothing, and uninstall restores %j', async (original) => {
  const sandbox = await createSandbox();
  if (original) sandbox.write(hooksFile, original);
  const config = { providers: 'cursor', mcp: true, hooks: record('pre-edit') };
  await sandbox.install({ ...config, hooks: record(['pre-shell', 'post-tool']) });
  await sandbox.install(config);
  expect(sandbox.read(hooksFile)).toMatch(/"version": ?1/);
  expect(sandbox.read(hooksFile)).not.toMatch(/postToolUse|Shell/);
  expect(JSON.parse(sandbox.read('.cursor/mcp.json')).mcpServers).toHaveProperty('agenthooks');
  expect((await sandbox.install(config)).stdout).toContain('Already installed');
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.exists('.cursor') ? sandbox.read(hooksFile) : undefined).toBe(original);
});

test("doctor warns of a URL in someone else's command", async () => {
  const sandbox = await createSandbox();
  sandbox.write(hooksFile, '{"version":1,"hooks":{"stop":[{"command":"notify https://chat.example"}]}}');
  await sandbox.install({ providers: 'cursor' });
  expect((await sandbox.agenthooks(['doctor'])).stdout).toContain('a command there holds a URL');
});
