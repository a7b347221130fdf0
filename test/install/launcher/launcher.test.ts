import { copyFileSync, globSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderEntryCommand } from '../../../src/providers/shared/entry-command.ts';
import { providers } from '../../../src/providers/table.ts';
import { createCaller, decisionOf } from '../../support/agent-events.ts';
import { readEntries } from '../../support/entries.ts';
import { createSandbox, executable } from '../../support/sandbox.ts';

const config = { providers: ['claude', 'codex'], hooks: { guard: { on: 'pre-shell', deny: 'No.' } } };
const shellCall = (sandbox, fields = {}) =>
  createCaller(sandbox).payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'x' }, ...fields });
const fire = (sandbox, file, options = {}) =>
  sandbox.run('/bin/sh', ['-c', readEntries(sandbox, file, 'PreToolUse')[0]], {
    input: shellCall(sandbox),
    ...options,
  });

test("the entry's text is fixed, because Codex's trust hangs on it", async () => {
  const sandbox = await createSandbox();
  await sandbox.install(config);
  const { hooks } = JSON.parse(sandbox.read('.codex/hooks.json'));
  const command = `/bin/sh -c 'ah="\${AGENTHOOKS_HOME:-\${XDG_STATE_HOME:-$HOME/.local/state}/agenthooks}/launcher"; [ -r "$ah" ] && . "$ah"; cat >/dev/null; echo {}' agenthooks run --provider codex --event`;
  const common = { type: 'command', commandWindows: 'exit 0' };
  expect(hooks.PreToolUse).toEqual([
    { hooks: [{ ...common, command: `${command} PreToolUse`, timeout: 600, additionalContextLimit: 0 }] },
  ]);
  expect(hooks.SessionEnd).toEqual([{ hooks: [{ ...common, command: `${command} SessionEnd --async`, timeout: 3 }] }]);
  const installed = sandbox.read('.codex/hooks.json');
  await sandbox.install({ providers: 'codex', hooks: { other: { on: 'stop', run: 'x', timeout: '5m' } } });
  expect(sandbox.read('.codex/hooks.json')).toBe(installed);
});

test.each([[{}], [{ XDG_STATE_HOME: "state's home" }], [{ AGENTHOOKS_HOME: 'elsewhere' }]])(
  'an entry works with no PATH, given %j',
  async (variables) => {
    const sandbox = await createSandbox();
    for (const [name, value] of Object.entries(variables)) sandbox.env[name] = join(sandbox.base, value);
    await sandbox.install(config);
    for (const file of ['.claude/settings.json', '.codex/hooks.json']) {
      expect(decisionOf(JSON.parse((await fire(sandbox, file, { env: { PATH: '/nonexistent' } })).stdout))).toBe(
        'deny',
      );
    }
  },
);

test('for a teammate without agenthooks, an entry takes any payload and does nothing', async () => {
  const sandbox = await createSandbox();
  await sandbox.install(config);
  rmSync(sandbox.state, { recursive: true });
  expect(await fire(sandbox, '.claude/settings.json', { input: 'x'.repeat(1e6) })).toMatchObject({
    exitCode: 0,
    stdout: '{}',
    stderr: '',
  });
});

test('each clone runs the executable that installed it, in its worktrees too, and another stands in when that is gone', async () => {
  const sandbox = await createSandbox();
  const copy = join(sandbox.base, "other's agenthooks");
  copyFileSync(executable, copy);
  sandbox.write('agenthooks.yaml', JSON.stringify(config));
  await sandbox.run(copy, ['install']);
  await sandbox.commitAll();
  const [linked, second] = [join(sandbox.base, 'linked'), join(sandbox.base, 'second')];
  await sandbox.git('worktree', 'add', '-q', linked);
  await sandbox.git('clone', '-q', '.', second);
  await sandbox.agenthooks(['install'], { cwd: second });
  rmSync(copy);
  sandbox.write(copy, '#!/bin/sh\necho the copy', 0o755);
  const stdoutIn = async (cwd) =>
    (await fire(sandbox, '.claude/settings.json', { cwd, input: shellCall(sandbox, { cwd }) })).stdout;
  expect([await stdoutIn(sandbox.path('.claude')), await stdoutIn(linked)]).toEqual(['the copy', 'the copy']);
  expect(await stdoutIn(second)).toContain('deny');
  rmSync(copy);
  expect(await stdoutIn(sandbox.root)).toContain('deny');

  await sandbox.agenthooks(['uninstall'], { cwd: second });
  expect(await stdoutIn(sandbox.root), 'the one on PATH').toContain('deny');
});

test.each([
  ['deleted', (path) => rmSync(path)],
  ['left empty', (path) => truncateSync(path)],
])('when the only executable is %s, each agent tells the person, and nobody is blocked', async (_, damage) => {
  const sandbox = await createSandbox();
  sandbox.env.PATH = '/usr/bin:/bin';
  const copy = join(sandbox.base, 'agenthooks');
  copyFileSync(executable, copy);
  const hooks = { ...config.hooks, gate: { on: 'pre-commit', run: 'false' } };
  sandbox.write('agenthooks.yaml', JSON.stringify({ ...config, hooks }));
  await sandbox.run(copy, ['install'], { reject: true });
  damage(copy);
  const told = expect.stringContaining('moved or deleted');
  for (const file of ['.claude/settings.json', '.codex/hooks.json'])
    expect(JSON.parse((await fire(sandbox, file)).stdout)).toEqual({ systemMessage: told });
  for (const provider of providers) {
    const [native] = Object.entries(provider.events).find(([, { event }]) => event === 'prompt');
    const entry = renderEntryCommand(provider, native, 'project');
    const result = await sandbox.run('/bin/sh', ['-c', entry], { input: 'x'.repeat(1e6) });
    expect(result, provider.name).toMatchObject({ exitCode: 0, stdout: told });
  }
  expect(await sandbox.run('git', ['commit', '-qm', 'Test', '--allow-empty'])).toMatchObject({
    exitCode: 0,
    stderr: told,
  });
});

test.each([
  ['launcher', 0],
  ['launcher', 0.5],
  ['executables', 0],
  ['executables', 0.5],
  ['approvals/*/executables.json', 0.5],
])('with %s cut to %d of its length, commits go on, doctor sees it and install mends it', async (name, share) => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude', hooks: { ...config.hooks, gate: { on: 'pre-commit', run: 'true' } } });
  expect((await sandbox.agenthooks(['doctor'])).exitCode).toBe(0);
  const [path] = globSync(join(sandbox.state, name));
  truncateSync(path, Math.floor(statSync(path).size * share));
  expect(await sandbox.run('git', ['commit', '-qm', 'Test', '--allow-empty'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/pre-commit.*gate|launcher is damaged/s),
  });
  expect(await sandbox.agenthooks(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('damaged'),
  });
  await sandbox.agenthooks(['install'], { reject: true });
  expect((await sandbox.agenthooks(['doctor'])).exitCode).toBe(0);
  expect(decisionOf(JSON.parse((await fire(sandbox, '.claude/settings.json')).stdout))).toBe('deny');
});

test('a project entry and a user entry together run a hook once for each event, even for equal payloads', async () => {
  const sandbox = await createSandbox();
  sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), 'providers: [claude, codex]');
  await sandbox.agenthooks(['install', '--user']);
  await sandbox.install({
    providers: ['claude', 'codex'],
    hooks: { count: { on: ['pre-shell', 'stop'], run: 'echo >> count' } },
  });
  const files = ['.codex/hooks.json', join(sandbox.home, '.codex/hooks.json')];
  for (let round = 0; round < 3; round++) await Promise.all(files.map((file) => fire(sandbox, file)));
  expect(sandbox.read('count')).toBe('\n\n\n');
  // Claude itself runs equal commands once.
  expect(readEntries(sandbox, join(sandbox.home, '.claude/settings.json'), 'Stop')).toEqual(
    readEntries(sandbox, '.claude/settings.json', 'Stop'),
  );
});
