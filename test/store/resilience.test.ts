import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createCaller, decisionOf } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';

const hooks = {
  guard: { on: 'pre-shell', command: 'rm', deny: 'No.' },
  gate: { on: ['stop', 'pre-commit'], run: 'echo red; exit 1' },
};
const setUp = async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude', hooks });
  const path = join(sandbox.state, 'state.db');
  const open = () => {
    const database = new DatabaseSync(path, { timeout: 10_000 });
    onTestFinished(() => database.isOpen && database.close());
    return database;
  };
  const log = async () => JSON.parse((await sandbox.agenthooks(['log', '--json'])).stdout);
  return { sandbox, agent: createCaller(sandbox), path, open, log };
};

test('each firing is recorded, privately, without a password or a command that passed', async () => {
  const { sandbox, log } = await setUp();
  const agent = createCaller(sandbox, 'claude', '../../escape');
  await agent.shell('PASSWORD=hunter2 rm x');
  await agent.shell('ls hunter2');
  expect(await log()).toMatchObject([
    {
      provider: 'claude',
      event: 'pre-tool',
      session: '../../escape',
      tool: 'Bash',
      decision: 'deny',
      command: 'PASSWORD=*** rm x',
      hooks: [{ name: 'guard', status: 'failed' }],
    },
    { hooks: [] },
  ]);
  for (const path of readdirSync(sandbox.state, { recursive: true }).map((name) => join(sandbox.state, name))) {
    const stats = statSync(path);
    expect(stats.mode & 0o777, path).toBe(stats.isDirectory() ? 0o700 : 0o600);
    if (stats.isFile()) expect(readFileSync(path).includes('hunter2'), path).toBe(false);
  }
  expect(readdirSync(sandbox.env.TMPDIR)).toEqual([]);
});

test('twenty processes creating the database and updating one session lose no update', async () => {
  const { agent, path, open, log } = await setUp();
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
  expect(await Promise.all(Array.from({ length: 20 }, () => agent.prompt()))).toEqual(Array(20).fill({}));
  expect(open().prepare('SELECT turn FROM sessions').all()).toEqual([{ turn: 20 }]);
  expect(await log()).toHaveLength(20);
});

test('SIGKILL at any moment leaves the database whole', async () => {
  const { sandbox, agent, open } = await setUp();
  const startedAt = Date.now();
  await agent.prompt();
  const callMs = Date.now() - startedAt;
  for (let step = 0; step < 20; step++) {
    const call = sandbox.agenthooks(['run', '--provider', 'claude'], { input: agent.payload('UserPromptSubmit') });
    await setTimeout((callMs * step) / 20);
    call.kill('SIGKILL');
    await call;
  }
  expect(open().prepare('PRAGMA integrity_check').all()).toEqual([{ integrity_check: 'ok' }]);
  expect(await agent.prompt()).toEqual({});
});

test('a corrupt database is moved aside and reported, and guards hold', async () => {
  const { sandbox, agent, path, log } = await setUp();
  for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
  sandbox.write(path, 'not a database'.repeat(100));
  const reply = await agent.shell('rm x');
  expect(decisionOf(reply)).toBe('deny');
  expect(reply.systemMessage).toContain('was corrupt');
  const moved = readdirSync(sandbox.state).find((name) => /corrupt-\d+$/.test(name));
  expect(sandbox.read(join(sandbox.state, moved))).toBe('not a database'.repeat(100));
  await agent.shell('rm y');
  expect(await log()).toMatchObject([{ command: 'rm x' }, { command: 'rm y' }]);
});

test('a database from a newer version is left untouched', async () => {
  const { sandbox, agent, path, open } = await setUp();
  await agent.prompt();
  const database = open();
  database.exec('PRAGMA user_version = 999');
  database.close();
  const bytes = readFileSync(path);
  const reply = await agent.shell('rm x');
  expect([decisionOf(reply), reply.systemMessage]).toEqual(['deny', expect.stringContaining('newer agenthooks')]);
  expect((await sandbox.agenthooks(['log'])).exitCode).toBe(1);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

test('when continuations cannot be counted, a turn is continued once', async () => {
  const { agent, open } = await setUp();
  await agent.prompt();
  open().exec('BEGIN IMMEDIATE');
  const options = { env: { AGENTHOOKS_TEST_LIMITS: 'storeBusyMs=50' } };
  expect(decisionOf(await agent.stop({}, options))).toBe('block');
  expect(await agent.stop({ stop_hook_active: true }, options)).toEqual({
    systemMessage: expect.stringContaining('cannot be counted'),
  });
});

test('with the state read-only, guards and git gates still work, and the person is told', async () => {
  const { sandbox, agent } = await setUp();
  await agent.prompt();
  // Modes mean nothing to root, who needs a read-only mount instead.
  const mount = ['unshare', '-m', 'sh', '-c', 'mount --bind -o ro "$0" "$0" && exec "$@"', sandbox.state];
  const chmod = ['sh', '-c', 'chmod -R a-w "$0"; "$@"; status=$?; chmod -R u+w "$0"; exit $status', sandbox.state];
  const [program, ...wrapper] = process.getuid() === 0 ? mount : chmod;
  const input = agent.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'rm x' } });
  const reply = JSON.parse(
    (await sandbox.run(program, [...wrapper, 'agenthooks', 'run', '--provider', 'claude'], { input })).stdout,
  );
  expect([decisionOf(reply), reply.systemMessage]).toEqual([
    'deny',
    expect.stringContaining('cannot use the state database'),
  ]);
  const commit = await sandbox.run(program, [...wrapper, 'git', 'commit', '--allow-empty', '-m', 'x'], { all: true });
  expect(commit).toMatchObject({ exitCode: 1, all: expect.stringContaining('red') });
});

test('ended sessions and firings go after seven days, and a live session stays', async () => {
  const { sandbox, open, log } = await setUp();
  const [ended, live, recent] = ['ended', 'live', 'recent'].map((id) => createCaller(sandbox, 'claude', id));
  for (const agent of [ended, live, recent]) await agent.prompt();
  for (const agent of [ended, recent]) await agent.send('SessionEnd');
  const database = open();
  const eightDays = 8 * 86_400_000;
  database.exec(
    `UPDATE sessions SET updatedAt = updatedAt - ${eightDays} WHERE id != 'recent'; UPDATE firings SET at = at - ${eightDays}`,
  );
  await createCaller(sandbox, 'claude', 'new').start();
  expect(
    database
      .prepare('SELECT id FROM sessions ORDER BY id')
      .all()
      .map(({ id }) => id),
  ).toEqual(['live', 'new', 'recent']);
  expect(await log()).toHaveLength(1);
});
