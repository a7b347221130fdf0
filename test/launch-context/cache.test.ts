import { expect, test } from 'vitest';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { createStandIn } from './stand-in.ts';

const minuteMs = 60_000;

test('sessions launched alike share a snapshot, and any other difference gets its own', async () => {
  const claude = await createStandIn('claude');
  const { sandbox } = claude;
  const flags = ['--settings', 'settings.json', '--plugin-dir', 'pl'];
  const countAfter = async (options = {}) => {
    await claude.call({ flags, ...options });
    return claude.probes().length;
  };
  const incidental = ['CLAUDE_CODE_SESSION_ID', 'CLAUDE_ENV_FILE', 'CLAUDE_CODE_MESSAGING_TOKEN', 'CODEX_SESSION_ID']
    .concat(['CODEX_THREAD_ID', 'CODEX_TOOL_CALL_ID', 'OLDPWD', 'SHLVL', '_', 'AGENTHOOKS_ANYTHING'])
    .map((name) => [name, '7']);

  expect(await countAfter()).toBe(1);
  expect(await countAfter({ env: Object.fromEntries(incidental), flags: [...flags, '--model', 'm'] })).toBe(1);
  expect(await countAfter({ env: { A: '1', B: '2' } })).toBe(2);
  expect(await countAfter({ env: { B: '2', A: '1' } })).toBe(2);
  expect(await countAfter({ env: { A: '1B=2' } })).toBe(3);
  expect(await countAfter({ flags: flags.slice(2) })).toBe(4);
  sandbox.write('settings.json', '{}');
  expect(await countAfter()).toBe(5);
  sandbox.write('pl/.claude-plugin/plugin.json', '{}');
  expect(await countAfter()).toBe(6);
  expect(await countAfter({ cwd: sandbox.path('pl') })).toBe(7);
  for (const { key } of claude.sql('SELECT key FROM inventories')) expect(key).toMatch(/^[\da-f]{64}$/);
});

test('a snapshot is fresh for five minutes, never in the future, and is replaced whole', async () => {
  const codex = await createStandIn('codex');
  codex.sandbox.write(codex.inHome('.codex/config.toml'), '[mcp_servers.my-demo]\ncommand = "configured"\n');
  await codex.call();
  codex.list({ 'my-demo': 'second' });

  codex.age('checkedAt', 4 * minuteMs);
  expect((await codex.call()).command).toBe('probed');
  codex.age('checkedAt', 5 * minuteMs);
  expect((await codex.call()).command).toBe('second');
  codex.list({});
  codex.age('checkedAt', -minuteMs);
  expect((await codex.call()).command).toBeUndefined();
});

test.for(['exit 1', 'echo not JSON'])('a probe that fails (%s) keeps the snapshot and rests', async (failure) => {
  const codex = await createStandIn('codex');
  await codex.call();
  codex.age('checkedAt', 10 * minuteMs);
  codex.answerWith(failure);

  expect((await codex.call()).command).toBe('probed');
  codex.list({ 'my-demo': 'mended' });
  expect((await codex.call()).command).toBe('probed');
  expect(codex.probes()).toHaveLength(2);
  codex.age('failedAt', 30_000);
  expect((await codex.call()).command).toBe('mended');
});

test('an entry unused for a day is deleted', async () => {
  const codex = await createStandIn('codex');
  await codex.call();

  codex.age('usedAt', 23 * 60 * minuteMs);
  await codex.call({ flags: ['-c', 'a=1'] });
  expect(codex.sql('SELECT * FROM inventories')).toHaveLength(2);
  codex.age('usedAt', 24 * 60 * minuteMs);
  await codex.call({ flags: ['-c', 'a=1'] });
  expect(codex.sql('SELECT * FROM inventories')).toHaveLength(1);
});

test('ten simultaneous hooks cause one probe, and all use its result', async () => {
  const codex = await createStandIn('codex', {
    check: { on: 'pre-tool', run: 'grep -q \'"command":"shared"\' && echo >>"$HOME/attributed"' },
  });
  codex.listWhenReleased({ 'my-demo': 'shared' });

  const calls = Array.from({ length: 10 }, () => codex.call());
  await waitUntil(() => codex.probes().length > 0 && codex.sql('SELECT * FROM sightings').length === 10);
  codex.release();
  await Promise.all(calls);

  expect(codex.probes()).toHaveLength(1);
  expect(codex.sandbox.read(codex.inHome('attributed'))).toHaveLength(10);
});

test.for(['mcpWaitMs=200', 'providerTimeoutMs=8000'])('at %s a hook takes the stale snapshot', async (limits) => {
  const codex = await createStandIn('codex');
  await codex.call();
  codex.age('checkedAt', 10 * minuteMs);
  codex.listWhenReleased({ 'my-demo': 'late' });

  await codex.call({ env: { AGENTHOOKS_TEST_LIMITS: limits } });
  codex.release();
  await codex.call();

  expect(codex.listSeen().map(({ command }) => command)).toEqual(['probed', 'probed', 'late']);
  expect(codex.probes()).toHaveLength(2);
});

test('a hook waits no longer than its own timeout, and the probe outlives it', async () => {
  const codex = await createStandIn('codex', { guard: { on: 'pre-tool', timeout: '200ms', deny: 'No.' } });
  codex.listWhenReleased({ 'my-demo': 'late' });

  await codex.call();
  codex.release();
  await codex.settle();

  expect(codex.sql('SELECT servers FROM inventories')[0].servers).toContain('late');
});

test("a killed worker's claim does not hold up the next hook", async () => {
  const codex = await createStandIn('codex');
  codex.listWhenReleased({ 'my-demo': 'second' });
  await codex.start();
  await waitUntil(() => codex.probes().length > 0);

  process.kill(codex.sql('SELECT workerPid FROM inventories')[0].workerPid, 'SIGKILL');
  await codex.settle();
  codex.release();

  expect((await codex.call()).command).toBe('second');
  await waitUntil(() => !codex.probes().some(isRunning));
});
