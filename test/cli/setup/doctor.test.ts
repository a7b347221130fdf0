import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';

const config = { providers: ['claude', 'codex'], hooks: { check: { on: ['pre-commit', 'pre-shell'], run: 'true' } } };
const userToml = '../../home/.codex/config.toml';
const settings = '.claude/settings.json';
const append = (sandbox, name, text) => sandbox.write(name, sandbox.read(name) + text);
const addKeys = (sandbox, name, keys) =>
  sandbox.write(name, JSON.stringify({ ...JSON.parse(sandbox.read(name)), ...keys }));

const setUp = async () => {
  const sandbox = await createSandbox();
  sandbox.write(
    join(sandbox.home, '.claude.json'),
    JSON.stringify({ projects: { [sandbox.root]: { hasTrustDialogAccepted: true } } }),
  );
  sandbox.write(userToml, `[projects.${JSON.stringify(sandbox.root)}]\ntrust_level = "trusted"\n`);
  await sandbox.install(config);
  return sandbox;
};

test('a fresh install is healthy before anything fired, and each firing then shows', async () => {
  const sandbox = await setUp();
  expect(await sandbox.agenthooks(['doctor'])).toMatchObject({
    exitCode: 0,
    stdout: [
      '✓ Config: 1 hook, approved',
      '✓ Git: wired, has not fired here yet',
      '✓ Claude Code: wired, trusted, has not fired here yet',
      '✓ Codex: wired, trusted, has not fired here yet',
    ].join('\n'),
  });
  await sandbox.git('commit', '--allow-empty', '-m', 'x');
  await createCaller(sandbox).shell('ls');
  const { providers } = JSON.parse((await sandbox.agenthooks(['doctor', '--json'])).stdout);
  expect(providers.map(({ lastFired }) => lastFired?.event)).toEqual(['pre-commit', 'pre-tool', undefined]);
});

test.each([
  ['an edited config', (sandbox) => append(sandbox, 'agenthooks.yaml', '\n# edit'), 'not approved'],
  ['a deleted settings file', (sandbox) => rmSync(sandbox.path(settings)), `${settings} is missing`],
  ['a deleted shim', (sandbox) => rmSync(sandbox.path('.git/hooks/pre-commit')), 'Git: not wired'],
  ['a deleted launcher', (sandbox) => rmSync(join(sandbox.state, 'launcher')), 'is gone'],
  [
    'lost trust',
    (sandbox) => sandbox.write(userToml, sandbox.read(userToml).replace('sha256:', 'sha256:0')),
    'does not trust our entries',
  ],
])('%s is found, and the command that doctor gives fixes it', async (_, damage, problem) => {
  const sandbox = await setUp();
  damage(sandbox);
  const { exitCode, stdout } = await sandbox.agenthooks(['doctor']);
  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: expect.stringContaining(problem) });
  await sandbox.run('sh', ['-c', /Fix: (.*)/.exec(stdout)[1]]);
  expect((await sandbox.agenthooks(['doctor'])).exitCode).toBe(0);
});

test.each([
  ['a broken config', (sandbox) => sandbox.write('agenthooks.yaml', 'hook: {}'), 'agenthooks.yaml:1: '],
  [
    'a missing program',
    (sandbox) => sandbox.install({ hooks: { lint: { on: 'pre-commit', run: 'no-such-tool x' } } }),
    'lint needs no-such-tool',
  ],
  ['a comment in strict JSON', (sandbox) => append(sandbox, settings, '// x'), 'a comment'],
  [
    'a mistyped known key',
    (sandbox) => addKeys(sandbox, settings, { permissions: { allow: 'Bash' } }),
    '"permissions" has the wrong shape',
  ],
  [
    'disableAllHooks',
    (sandbox) => sandbox.write('.claude/settings.local.json', '{"disableAllHooks":true}'),
    'Remove "disableAllHooks"',
  ],
  [
    'a key that voids a file',
    (sandbox) => addKeys(sandbox, '.codex/hooks.json', { $schema: 'x' }),
    'because of the key "$schema"',
  ],
  ['a feature switch', (sandbox) => append(sandbox, userToml, '\n[features]\nhooks = false\n'), 'hooks = false'],
  ['AGENTHOOKS=0', (sandbox) => Object.assign(sandbox.env, { AGENTHOOKS: '0' }), 'unset AGENTHOOKS'],
])('%s is a failure', async (_, damage, problem) => {
  const sandbox = await setUp();
  await damage(sandbox);
  expect(await sandbox.agenthooks(['doctor'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(problem) });
});

test('an untrusted folder is a failure only for someone who uses that agent', async () => {
  const sandbox = await createSandbox();
  await sandbox.install(config);
  const untrusted = { stdout: expect.stringContaining('Codex: wired, not trusted') };
  expect(await sandbox.agenthooks(['doctor'])).toMatchObject({ exitCode: 0, ...untrusted });
  sandbox.write('../bin/codex', '', 0o755);
  expect(
    await sandbox.agenthooks(['doctor'], { env: { PATH: `${sandbox.path('../bin')}:${sandbox.env.PATH}` } }),
  ).toMatchObject({ exitCode: 0, ...untrusted });
  sandbox.write(join(sandbox.home, '.codex/auth.json'), '{}');
  expect(await sandbox.agenthooks(['doctor'])).toMatchObject({ exitCode: 1, ...untrusted });
});

test('a subdirectory is no finding, and a worktree without .codex a failure', async () => {
  const sandbox = await setUp();
  expect(await sandbox.agenthooks(['doctor'], { cwd: sandbox.path('.claude') })).toMatchObject({
    exitCode: 0,
    stdout: (await sandbox.agenthooks(['doctor'])).stdout,
  });
  await sandbox.commitAll();
  await sandbox.git('worktree', 'add', '-q', '../linked');
  rmSync(sandbox.path('../linked/.codex'), { recursive: true });
  expect(await sandbox.agenthooks(['doctor'], { cwd: sandbox.path('../linked') })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('no .codex directory'),
  });
});

test('a hook that asks more than an agent has is a warning', async () => {
  const sandbox = await setUp();
  await sandbox.install({ ...config, hooks: { slow: { on: ['notification', 'prompt'], run: 'true', timeout: '1h' } } });
  const { exitCode, stdout } = await sandbox.agenthooks(['doctor']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /slow is ended on prompt before its timeout[\s\S]*Codex[\s\S]*slow never fires here on notification/,
  );
});
