import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository } from '../../support/git.ts';
import { createSandbox } from '../../support/sandbox.ts';

const refuse = (on = 'pre-commit') => ({ refuse: { on, run: 'echo refused; false' } });
const refused = { exitCode: 1, stderr: expect.stringContaining('refused') };
const empty = ['--allow-empty'];

test('one install covers worktrees that are added later', async () => {
  const repo = await createRepository(refuse());
  await repo.git('worktree', 'add', '-q', '../linked');
  expect(await repo.commit(empty, { cwd: repo.path('../linked') })).toMatchObject(refused);
});

test('an install in a submodule governs it, and not its parent', async () => {
  const repo = await createRepository({ fine: { on: 'pre-commit', run: 'true' } });
  await repo.git('clone', '-q', '.', '../library');
  await repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repo.path('../library'), 'module');
  const cwd = repo.path('module');
  repo.write('module/agenthooks.yaml', JSON.stringify({ hooks: refuse() }));
  await repo.agenthooks(['install'], { cwd, reject: true });
  expect(await repo.commit(empty, { cwd })).toMatchObject(refused);
  expect(await repo.commit(empty)).toMatchObject({ exitCode: 0 });
});

test('a path with quotes and glob characters works, in a linked worktree too', async () => {
  const box = await createSandbox();
  const cwd = join(box.base, `it's "a" [repo] #1\\*`);
  await box.git('init', '-q', cwd);
  box.write(join(cwd, 'agenthooks.yaml'), JSON.stringify({ hooks: refuse() }));
  await box.agenthooks(['install'], { cwd, reject: true });
  await box.git('-C', cwd, 'add', '-A');
  await box.git('-C', cwd, 'commit', '-qnm', 'First');
  await box.git('-C', cwd, 'worktree', 'add', '-q', '../linked');
  expect(await box.run('git', ['-C', '../../linked', 'commit', '-m', 'Test', ...empty])).toMatchObject(refused);
});

test("a client that lacks the shell's PATH and variables runs the hooks", async () => {
  const box = await createSandbox();
  box.env.AGENTHOOKS_HOME = join(box.base, 'state');
  await box.install({ hooks: refuse() });
  const env = { PATH: '/usr/bin:/bin', AGENTHOOKS_HOME: undefined };
  expect(await box.run('git', ['commit', '-m', 'Test', ...empty], { env })).toMatchObject(refused);
});

test("mending from a client without the shell's variables keeps those of the install", async () => {
  const box = await createSandbox();
  const env = { XDG_CONFIG_HOME: join(box.base, 'config') };
  box.write(join(env.XDG_CONFIG_HOME, 'agenthooks/config.yaml'), JSON.stringify({ hooks: refuse() }));
  await box.agenthooks(['install'], { env, reject: true });
  await box.git('config', 'some.change', 'yes');
  await box.agenthooks(['status']);
  expect(await box.run('git', ['commit', '-m', 'Test', ...empty])).toMatchObject(refused);
});

test('a hook with nothing to do starts nothing, and the very hot hooks get no shim', async () => {
  const repo = await createRepository(refuse('pre-push'));
  // A shell that compares whole seconds has the executable look at a config that is younger than one.
  utimesSync(repo.path('agenthooks.yaml'), 1000, 1000);
  await repo.agenthooks(['install']);
  repo.write(join(repo.state, 'launcher'), '#!/bin/sh\ntouch "$OUT/launched"\n');
  expect(await repo.commit(empty)).toMatchObject({ exitCode: 0 });
  expect(repo.exists(repo.note('launched'))).toBe(false);
  await repo.git('hook', 'run', 'pre-push');
  expect(repo.exists(repo.note('launched'))).toBe(true);
  const hooks = await repo.git('rev-parse', '--git-path', 'hooks');
  const shims = ['pre-commit', 'reference-transaction', 'post-index-change'];
  expect(shims.filter((name) => repo.exists(join(hooks, name)))).toEqual(['pre-commit']);
});

test('an earlier approved config applies at once, from a checkout or from an older file', async () => {
  const repo = await createRepository(refuse('commit-msg'));
  const strict = repo.read('agenthooks.yaml');
  await repo.git('switch', '-qc', 'lenient');
  await repo.install({ hooks: refuse('pre-push') });
  expect(await repo.commit(['-a'])).toMatchObject({ exitCode: 0 });
  await repo.git('switch', '-q', 'main');
  expect(await repo.commit(empty)).toMatchObject(refused);
  await repo.git('switch', '-q', 'lenient');
  expect(await repo.commit(empty)).toMatchObject({ exitCode: 0 });
  repo.write('agenthooks.yaml', strict);
  utimesSync(repo.path('agenthooks.yaml'), 1000, 1000);
  expect(await repo.commit(empty)).toMatchObject(refused);
});

test('an edit in the same second as the last one is seen', async () => {
  const repo = await createRepository(refuse());
  const strict = repo.read('agenthooks.yaml');
  await repo.install({ hooks: refuse('pre-push') });
  const second = Math.floor(Date.now() / 1000) + 60;
  utimesSync(repo.path('agenthooks.yaml'), second + 0.2, second + 0.2);
  expect(await repo.commit(empty)).toMatchObject({ exitCode: 0 });
  repo.write('agenthooks.yaml', strict);
  utimesSync(repo.path('agenthooks.yaml'), second + 0.7, second + 0.7);
  expect(await repo.commit(empty)).toMatchObject(refused);
});

test('a shim does its own job under any name', async () => {
  const repo = await createRepository(refuse());
  repo.write('.git/hooks/renamed', repo.read('.git/hooks/pre-commit'), 0o755);
  expect(await repo.run(repo.path('.git/hooks/renamed'))).toMatchObject(refused);
});

test("a git hook in the user's config reaches the clones that are already installed", async () => {
  const repo = await createRepository({ fine: { on: 'pre-commit', run: 'true' } });
  repo.write(join(repo.home, '.config/agenthooks/config.yaml'), JSON.stringify({ hooks: refuse('pre-push') }));
  await repo.agenthooks(['install', '--user'], { cwd: repo.home, reject: true });
  expect(await repo.run('git', ['push', '.', 'main:side'])).toMatchObject(refused);
});

test('an unapproved config is mentioned on each hook, and does not run', async () => {
  const repo = await createRepository(refuse('pre-push'));
  repo.write('agenthooks.yaml', JSON.stringify({ hooks: refuse() }));
  const mentioned = { exitCode: 0, stderr: expect.stringContaining('agenthooks install') };
  expect(await repo.commit(empty)).toMatchObject(mentioned);
  expect(await repo.run('git', ['switch', '-qc', 'side'])).toMatchObject(mentioned);
});

test("an unapproved config is mentioned at a commit, also where pre-commit is someone else's", async () => {
  const box = await createSandbox();
  box.write('.git/hooks/pre-commit', '#!/bin/sh\n', 0o755);
  await box.install({ hooks: {} });
  box.write('agenthooks.yaml', JSON.stringify({ hooks: refuse() }));
  const { exitCode, stderr } = await box.run('git', ['commit', '-m', 'Test', ...empty]);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.stringContaining('agenthooks install') });
});

test('a missing executable does not block a commit', async () => {
  const repo = await createRepository(refuse());
  rmSync(repo.state, { recursive: true });
  expect(await repo.commit(empty)).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('agenthooks install'),
  });
});
