import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { allowed, dangerous, denied } from '../../support/guard-cases.ts';
import { createSandbox } from '../../support/sandbox.ts';

const setUp = async (hooks, provider = 'claude') => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: [provider], hooks });
  return { sandbox, agent: createCaller(sandbox, provider) };
};

test.each(['claude', 'codex'])('%s: commands are judged by their parsed words', async (provider) => {
  const { agent } = await setUp({ dangerous }, provider);
  for (const command of denied) {
    expect(await agent.shell(command), command).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: '[agenthooks] dangerous: No.',
      },
    });
  }
  for (const command of allowed) expect(await agent.shell(command), command).toEqual({});
});

test('a command nested past the limit matches guards, and only guards', async () => {
  const { agent, sandbox } = await setUp({ dangerous, other: { on: 'pre-shell', command: 'make', run: 'touch ran' } });
  const nest = (depth) => `${'echo $('.repeat(depth)}true${')'.repeat(depth)}`;
  expect(await agent.shell(nest(10))).toEqual({});
  expect(reasonOf(await agent.shell(nest(20)))).toContain('nesting limit of 16');
  expect(sandbox.exists('ran')).toBe(false);
});

test('a file guard holds however the file is named', async () => {
  const { agent, sandbox } = await setUp({
    secrets: {
      on: ['pre-read', 'pre-edit'],
      files: ['.env*', 'keys', '~/.ssh/**'],
      exclude: '*.example',
      deny: 'Private.',
    },
  });
  sandbox.write('.env', 'x');
  symlinkSync('.env', sandbox.path('innocent'));
  const read = async (path) =>
    decisionOf(await agent.send('PreToolUse', { tool_name: 'Read', tool_input: { file_path: path } }));
  const guarded = [
    '.env',
    'a/b/.env.local',
    'a/../.env',
    'innocent',
    'keys/a/id',
    '/srv/app/.env',
    join(sandbox.home, '.ssh/id'),
  ];
  for (const path of guarded) expect(await read(path), path).toBe('deny');
  for (const path of ['.env.example', 'env', 'keys.ts', 'x'.repeat(5000)])
    expect(await read(path), path).toBeUndefined();
  expect(decisionOf(await agent.preEdit('new/.env'))).toBe('deny');
});

const readThrough = async (agent, path, fields = {}, options = {}) =>
  decisionOf(
    await agent.send('PreToolUse', { tool_name: 'Read', tool_input: { file_path: path }, ...fields }, options),
  );

test('a guarded directory may be a symlink, and so may the way to the repository', async () => {
  const { agent, sandbox } = await setUp({
    secrets: { on: 'pre-read', files: ['config/keys/**', '~/.aws'], deny: 'Private.' },
    fence: { on: 'pre-edit', exclude: 'src/**', deny: 'Stay in src.' },
  });
  const [vault, shortcut] = [join(sandbox.base, 'vault'), join(sandbox.base, 'shortcut')];
  for (const name of [join(vault, 'id'), 'config/a', 'src/a']) sandbox.write(name, '');
  symlinkSync(vault, sandbox.path('config/keys'));
  symlinkSync(vault, join(sandbox.home, '.aws'));
  symlinkSync(sandbox.root, shortcut);
  for (const path of ['config/keys/id', join(shortcut, 'config/keys/id'), join(sandbox.home, '.aws/id')])
    expect(await readThrough(agent, path), path).toBe('deny');
  expect(await agent.preEdit(join(shortcut, 'src/a'))).toEqual({});
});

test('a glob from ~ holds for an agent that works in the home directory, and for a home behind a symlink', async () => {
  const sandbox = await createSandbox();
  const hooks = { ssh: { on: 'pre-read', files: ['~/.ssh', '!*.pub'], deny: 'Private.' } };
  sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), JSON.stringify({ hooks }));
  await sandbox.agenthooks(['install', '--user']);
  const agent = createCaller(sandbox);
  expect(await readThrough(agent, '.ssh/id', { cwd: sandbox.home })).toBe('deny');
  expect(await readThrough(agent, '.ssh/id.pub', { cwd: sandbox.home })).toBeUndefined();
  expect(await readThrough(agent, 'notes', { cwd: sandbox.home })).toBeUndefined();
  const HOME = join(sandbox.base, 'linked-home');
  symlinkSync(sandbox.home, HOME);
  expect(await readThrough(agent, join(HOME, '.ssh/id'), {}, { env: { HOME } })).toBe('deny');
});

test('tools are picked by class, native name or MCP server, in both spellings of its name', async () => {
  const hooks = {
    fetching: { on: 'pre-tool', tool: 'fetch', deny: 'by class' },
    native: { on: 'pre-tool', tool: 'Todo*', deny: 'by name' },
    server: { on: 'pre-tool', tool: 'mcp:my-db/drop-*', deny: 'by server' },
  };
  const { agent, sandbox } = await setUp(hooks);
  const call = async (caller, name, fields = {}) =>
    reasonOf(await caller.send('PreToolUse', { tool_name: name, tool_input: {}, ...fields }));
  expect(await call(agent, 'WebFetch')).toContain('by class');
  expect(await call(agent, 'TodoWrite')).toContain('by name');
  expect(await call(agent, 'mcp__my-db__drop-table', { mcp_server: { name: 'my-db' } })).toContain('by server');
  expect(await call(createCaller(sandbox, 'codex'), 'mcp__my_db__drop_table')).toContain('by server');
  expect(await call(agent, 'mcp__my-db__query', { mcp_server: { name: 'my-db' } })).toBeUndefined();
});

test('match looks at the prompt and at every string of the input', async () => {
  const { agent } = await setUp({ keys: { on: ['prompt', 'pre-tool'], match: 'KEY-\\d{4}', deny: 'A key.' } });
  expect(await agent.prompt('use KEY-1234')).toEqual({ decision: 'block', reason: '[agenthooks] keys: A key.' });
  expect(await agent.prompt('use a key')).toEqual({});
  expect(decisionOf(await agent.send('PreToolUse', { tool_name: 'X', tool_input: { a: [{ b: 'KEY-1234' }] } }))).toBe(
    'deny',
  );
});

test('a runaway expression is a crash of its own hook, and the others still decide', async () => {
  const { agent } = await setUp({
    slow: { on: 'prompt', match: '^(a+)+$', run: 'exit 1' },
    quick: { on: 'prompt', match: '!', deny: 'Quick.' },
  });
  const reply = await agent.prompt(`${'a'.repeat(60)}!`, { env: { AGENTHOOKS_TEST_LIMITS: 'matchMs=300' } });
  expect(reply.reason).toBe('[agenthooks] quick: Quick.');
  expect(reply.systemMessage).toContain('slow gave no answer');
});

test('a guard whose expression runs out of time on a large input denies, and says why', async () => {
  const { agent } = await setUp({ keys: { on: 'prompt', match: '.*PRIVATE KEY', deny: 'A key.' } });
  const text = `${'a'.repeat(1_000_000)}\nPRIVATE KEY`;
  const reply = await agent.prompt(text, { env: { AGENTHOOKS_TEST_LIMITS: 'matchMs=300' } });
  expect(reply).toEqual({ decision: 'block', reason: expect.stringMatching(/A key\. .*limit of 2 s/) });
});

test('AGENTHOOKS=0 and AGENTHOOKS_SKIP turn hooks off', async () => {
  const { agent } = await setUp({ dangerous });
  expect(await agent.shell('rm -rf x', {}, { env: { AGENTHOOKS: '0' } })).toEqual({});
  expect(await agent.shell('rm -rf x', {}, { env: { AGENTHOOKS_SKIP: 'a, dangerous' } })).toEqual({});
  expect(decisionOf(await agent.shell('rm -rf x', {}, { env: { AGENTHOOKS_SKIP: 'danger' } }))).toBe('deny');
});

test('the repository is found from each payload, and leaving it drops no guard', async () => {
  const { agent, sandbox } = await setUp({ dangerous, where: { on: 'post-edit', run: 'pwd; echo {files}; exit 1' } });
  await sandbox.commitAll();
  const worktree = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', worktree);
  sandbox.write(join(worktree, 'src/a.ts'), '');
  expect(decisionOf(await agent.shell('rm -rf x', { cwd: join(worktree, 'src') }))).toBe('deny');
  expect(reasonOf(await agent.postEdit(join(worktree, 'src/a.ts')))).toContain(`${worktree}\nsrc/a.ts`);
  const outside = { cwd: sandbox.home, env: { CLAUDE_PROJECT_DIR: sandbox.root } };
  expect(decisionOf(await agent.shell('rm -rf x', { cwd: sandbox.home }, outside))).toBe('deny');
  expect(await agent.shell('rm -rf x', { cwd: sandbox.home }, { cwd: sandbox.home })).toEqual({});
});

test('a folder without git has working agent hooks', async () => {
  const sandbox = await createSandbox({ repository: false });
  await sandbox.install({
    providers: 'claude',
    hooks: { dangerous, gate: { on: 'stop', files: '*.py', run: 'echo {files}; exit 1' } },
  });
  const agent = createCaller(sandbox);
  sandbox.write('app/main.py', '');
  expect(decisionOf(await agent.shell('rm -rf x', { cwd: sandbox.path('app') }))).toBe('deny');
  await agent.postEdit('app/main.py');
  expect(reasonOf(await agent.stop())).toContain('app/main.py');
});

test('a background hook that cannot start costs no guard its deny', async () => {
  const { agent, sandbox } = await setUp({ dangerous, audit: { on: 'pre-shell', run: 'echo {commit}', async: true } });
  const reply = await agent.shell('rm -rf x', {}, { env: { PATH: sandbox.home } });
  expect(decisionOf(reply)).toBe('deny');
  expect(reply.systemMessage).toContain('could not run git');
});

test('a stop hook still runs when a path of the last turn can no longer be looked at', async () => {
  const { agent, sandbox } = await setUp({ gate: { on: 'stop', files: '*.ts', run: 'echo {files}; exit 1' } });
  sandbox.write('loop/file', '');
  await agent.prompt();
  rmSync(sandbox.path('loop'), { recursive: true });
  symlinkSync('loop', sandbox.path('loop'));
  sandbox.write('a.ts', '');
  expect(reasonOf(await agent.stop())).toContain('a.ts');
});
