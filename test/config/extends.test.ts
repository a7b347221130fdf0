import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';

const denying = (command) => ({ on: 'pre-shell', command, deny: `No ${command}.` });
const writeConfig = (sandbox, path, config) => sandbox.write(path, JSON.stringify(config, null, 2));

test('a submodule and an npm package serve as bases, also in a new worktree that has neither', async () => {
  const sandbox = await createSandbox();
  const policy = `${sandbox.base}/policy`;
  writeConfig(sandbox, `${policy}/agenthooks.yaml`, { hooks: { one: denying('one'), two: denying('two') } });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Policy']]) await sandbox.git('-C', policy, ...args);
  await sandbox.git('-c', 'protocol.file.allow=always', 'submodule', 'add', policy, 'policy');
  sandbox.write('.gitignore', 'node_modules\n');
  // As pnpm lays it out: only the direct dependency is linked at the top.
  const store = 'node_modules/.pnpm/hooks@1/node_modules';
  writeConfig(sandbox, `${store}/@acme/hooks/strict.yaml`, {
    extends: 'acme-core',
    hooks: { one: { deny: 'Strictly not.' }, coded: { on: 'pre-shell', command: 'coded', module: 'lib/guard.mjs' } },
  });
  sandbox.write(
    `${store}/@acme/hooks/lib/guard.mjs`,
    "export default () => ({ decision: 'deny', reason: 'From code.' })",
  );
  writeConfig(sandbox, `${store}/acme-core/agenthooks.yaml`, { providers: ['claude'], use: ['protect-hooks'] });
  await sandbox.run('ln', ['-s', `.pnpm/hooks@1/node_modules/@acme`, 'node_modules/@acme']);
  const { stdout } = await sandbox.install({
    extends: ['policy', '@acme/hooks/strict.yaml'],
    hooks: { two: { skip: true } },
  });
  expect(stdout).toContain('Installed: 3 hooks.');
  expect(sandbox.exists('.claude/settings.json')).toBe(true);
  await sandbox.commitAll();
  await sandbox.git('worktree', 'add', '../linked');

  for (const cwd of [sandbox.root, sandbox.path('../linked')]) {
    const reply = await createCaller(sandbox).shell('one; two; coded', { cwd });
    expect(reasonOf(reply).match(/: .*/g)).toEqual([': Strictly not.', ': From code.']);
    expect(reply.systemMessage).toBeUndefined();
  }
});

test('a changed base runs nothing until it is approved, and each approved version serves its branch', async () => {
  const sandbox = await createSandbox();
  writeConfig(sandbox, 'base.yaml', { hooks: { old: denying('old'), push: { on: 'pre-push', run: 'true' } } });
  await sandbox.install({ extends: './base.yaml' });
  await sandbox.commitAll();
  await sandbox.git('switch', '-c', 'side');
  writeConfig(sandbox, 'base.yaml', { hooks: { gate: { on: 'pre-commit', run: 'echo New gate; false' } } });
  const { exitCode, stderr } = await sandbox.run('git', ['commit', '-qam', 'Change the base']);
  expect([exitCode, stderr.match(/\S+ has content that is not approved/g)]).toEqual([
    0,
    ['./base.yaml has content that is not approved'],
  ]);
  expect(decisionOf(await createCaller(sandbox).shell('old'))).toBe('deny');

  expect((await sandbox.agenthooks(['install'])).stdout).toMatch(/\+ gate .*New gate/);
  const commit = () => sandbox.run('git', ['commit', '-q', '--allow-empty', '-m', 'Empty']);
  await sandbox.git('switch', 'main');
  expect(await commit()).toMatchObject({ exitCode: 0, stderr: '' });
  await sandbox.git('switch', 'side');
  expect((await commit()).stderr).toContain('New gate');
});

test('a missing, invalid or circular base fails install at its line, and the approved config stays', async () => {
  const sandbox = await createSandbox();
  writeConfig(sandbox, 'shared/base.yaml', { hooks: { old: denying('old') } });
  await sandbox.install('# Ours\nextends:\n  - shared/base.yaml\n');
  for (const [text, message] of [
    ['mcp: false\nextends: [./gone.yaml]\n', 'shared/base.yaml:2: extends: no file is at "./gone.yaml"'],
    ['extends: https://example.com/a.yaml\n', 'shared/base.yaml:1: extends: nothing is downloaded'],
    ['hooks:\n\tx: 1\n', 'shared/base.yaml:2: a tab cannot indent'],
    [
      'hooks:\n  x:\n    on: stop\n    run: x\n    after: y\n',
      'shared/base.yaml:5: hooks.x.after: there is no hook "y"',
    ],
    [
      'hooks:\n  x:\n    on: stop\n    prompt: x\n    agent: nobody\n',
      'shared/base.yaml:5: hooks.x.agent: unknown agent',
    ],
    [
      '\nextends: ..\n',
      'shared/base.yaml:2: extends: this is a cycle: agenthooks.yaml extends shared/base.yaml extends agenthooks.yaml.',
    ],
    [undefined, 'agenthooks.yaml:3: extends: no file is at "shared/base.yaml"'],
  ]) {
    if (text) sandbox.write('shared/base.yaml', text);
    else await sandbox.run('rm', ['shared/base.yaml']);
    expect(await sandbox.agenthooks(['install'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(message),
    });
    expect(decisionOf(await createCaller(sandbox).shell('old'))).toBe('deny');
  }
});

test('install and doctor name a nested config, unless it is a base', async () => {
  const sandbox = await createSandbox();
  for (const directory of ['web', 'shared']) sandbox.write(`${directory}/agenthooks.yaml`, 'hooks: {}\n');
  const note = 'Only the config at the root is read, and not web/agenthooks.yaml.';
  expect((await sandbox.install({ extends: 'shared' })).stdout).toContain(note);
  expect(await sandbox.agenthooks(['doctor'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(note) });
});
