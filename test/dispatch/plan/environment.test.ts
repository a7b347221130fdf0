import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../support.ts';

test("the agent inherits the environment, without the caller's session and repository", async () => {
  const sandbox = await createDispatchSandbox();
  const dropped = { CODEX_THREAD_ID: 't', CLAUDE_CODE_MESSAGING_TOKEN: 's', GIT_INDEX_FILE: 'i', GIT_PREFIX: 'p' };
  const env = {
    ...dropped,
    KEPT: 'k',
    GIT_SSH_COMMAND: 'ssh',
    CODEX_TOOL_CALL_ID: 'c',
    BOTH: 'old',
    RUSTUP_HOME: '/r',
  };
  const flags = [
    '--env-forward',
    'CODEX_TOOL_CALL_ID',
    '--env-forward',
    'UNSET',
    '--env',
    'BOTH=a=b',
    '--env',
    'EMPTY=',
  ];
  const seen = (await sandbox.report(['reporter', 'x', ...flags, '--group', 'g'], { env })).env;
  expect(seen).toMatchObject({
    ...{ KEPT: 'k', GIT_SSH_COMMAND: 'ssh', CODEX_TOOL_CALL_ID: 'c', BOTH: 'a=b', EMPTY: '' },
    ...{ AGENTHOOKS_JOB_ID: 'agent-1', AGENTHOOKS_DEPTH: '0', AGENTHOOKS_GROUP: 'g', AGENTHOOKS_HOME: sandbox.state },
    ...{ AGENTHOOKS_REAL_HOME: sandbox.home, CARGO_HOME: join(sandbox.home, '.cargo'), RUSTUP_HOME: '/r' },
    GIT_CEILING_DIRECTORIES: dirname(sandbox.root),
  });
  for (const name of [...Object.keys(dropped), 'UNSET', 'AGENTHOOKS_WORKER']) expect(seen).not.toHaveProperty(name);
  for (const name of ['HOME', 'TMPDIR']) expect(dirname(seen[name])).toBe(join(sandbox.state, 'runs'));
});

test('no value of a variable is in our state, during the run or after it', async () => {
  const sandbox = await createDispatchSandbox();
  const search = 'grep -rlF -e "$GIVEN" -e "$FORWARDED" "$AGENTHOOKS_HOME"; echo searched';
  const args = ['script', search, '--env', 'GIVEN=hunter2-given', '--env-forward', 'FORWARDED'];
  expect((await sandbox.dispatch(args, { env: { FORWARDED: 'hunter2-forwarded' } })).stdout).toBe('searched');
  for (const entry of readdirSync(sandbox.state, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) expect(readFileSync(join(entry.parentPath, entry.name), 'latin1')).not.toContain('hunter2');
  }
});

test('an agent in a plain directory cannot find the repository around it, even from a git hook', async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('plain/file', '');
  const env = { GIT_DIR: sandbox.path('.git'), GIT_WORK_TREE: sandbox.root };
  const { stdout } = await sandbox.dispatch(['script', 'git rev-parse --git-dir', '--dir', 'plain'], { env });
  expect(stdout).toContain('not a git repository');
});

test('the roots are the scratch directory and both git directories, and read-only has no git roots', async () => {
  const sandbox = await createDispatchSandbox();
  const linked = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', linked);
  const rootsOf = async (...flags) => (await sandbox.dispatchJson(['script', 'x', '--dry-run', ...flags])).roots;
  const scratch = expect.stringContaining(join(sandbox.state, 'runs'));
  expect(await rootsOf()).toEqual([scratch, sandbox.path('.git')]);
  expect(await rootsOf('--dir', linked)).toEqual([
    scratch,
    sandbox.path('.git/worktrees/linked'),
    sandbox.path('.git'),
  ]);
  expect(await rootsOf('--read-only')).toEqual([scratch]);
  const env = { AGENTHOOKS_HOME: sandbox.path('state') };
  const { stderr } = await sandbox.dispatch(['script', 'x', '--read-only', '--dir', linked], { env });
  expect(stderr).toContain(`which overlaps ${sandbox.root}`);
});

test('Cargo gets a cache for the repository and one for each linked branch, unless the user chose one', async () => {
  const sandbox = await createDispatchSandbox();
  const cacheOf = async (flags, env?) =>
    (await sandbox.dispatch(['script', 'echo "$CARGO_TARGET_DIR"', ...flags], { env })).stdout;
  expect(await cacheOf([])).toBe('');
  sandbox.write('Cargo.toml', '');
  await sandbox.commitAll();
  const caches = [await cacheOf([])];
  sandbox.write(join(caches[0], 'debug/artifact'), 'built');
  for (const [index, branch] of ['a/b', 'a-b'].entries()) {
    await sandbox.git('worktree', 'add', '-q', '-b', branch, `../linked-${index}`);
    caches.push(await cacheOf(['--dir', `../linked-${index}`]));
  }
  expect(new Set(caches).size).toBe(3);
  expect(
    readdirSync(dirname(caches[0]))
      .map((name) => join(dirname(caches[0]), name))
      .sort(),
  ).toEqual(caches.toSorted());
  expect(await cacheOf([])).toBe(caches[0]);
  expect(await cacheOf([], { CARGO_TARGET_DIR: '/mine' })).toBe('/mine');
});
