import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, fixer, lines, pause } from '../../support/git.ts';

async function pauseCommit() {
  const repo = await createRepository({ fixer, slow: { on: 'pre-commit', run: `[ -n "$QUICK" ] || { ${pause}; }` } });
  await repo.stage('a.txt', lines('bad', 'two'), lines('bad', 'unstaged'));
  const commit = repo.commit();
  await repo.waitForNote('started');
  const finish = () => {
    repo.write(repo.note('proceed'), '');
    return commit;
  };
  return { repo, finish };
}

test('two worktrees commit at once', async () => {
  const { repo, finish } = await pauseCommit();
  const cwd = join(repo.base, 'linked');
  await repo.git('worktree', 'add', '-q', cwd);
  repo.write(join(cwd, 'a.txt'), lines('bad too', 'two'));
  await repo.git('-C', cwd, 'add', 'a.txt');
  repo.write(join(cwd, 'a.txt'), lines('bad too', 'linked'));
  expect(await repo.commit([], { cwd, env: { QUICK: '1' } })).toMatchObject({ exitCode: 0 });
  expect(await finish()).toMatchObject({ exitCode: 0 });
  expect(repo.read('a.txt')).toBe(lines('good', 'unstaged'));
  expect(repo.read(join(cwd, 'a.txt'))).toBe(lines('good too', 'linked'));
  expect(await repo.show('linked:a.txt')).toBe(lines('good too', 'two'));
});

test("a second commit in one worktree is refused, and no hook takes a live run's backup", async () => {
  const { repo, finish } = await pauseCommit();
  const second = await repo.commit([], { env: { QUICK: '1' } });
  expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('another commit') });
  await repo.git('hook', 'run', 'prepare-commit-msg');
  expect(repo.read('a.txt')).toBe(lines('good', 'two'));
  expect(await finish()).toMatchObject({ exitCode: 0 });
  expect(repo.read('a.txt')).toBe(lines('good', 'unstaged'));
});

test('a hook in another pid namespace leaves a live run alone', async ({ skip }) => {
  const { repo, finish } = await pauseCommit();
  const isolated = (...args) => repo.run('unshare', ['-rpf', '--mount-proc', ...args]);
  const isPossible = !(await isolated('true')).failed;
  if (isPossible) expect(await isolated('git', 'hook', 'run', 'prepare-commit-msg')).toMatchObject({ exitCode: 0 });
  const duringRun = repo.read('a.txt');
  await finish();
  skip(!isPossible, 'this system allows no pid namespace');
  expect(duringRun).toBe(lines('good', 'two'));
});

test('an edit made while checks run is merged with the unstaged work, and not committed', async () => {
  const { repo, finish } = await pauseCommit();
  repo.write('a.txt', `by an agent\n${lines('good', 'two')}`);
  await finish();
  expect(await repo.show('HEAD:a.txt')).toBe(lines('good', 'two'));
  expect(repo.read('a.txt')).toBe(`by an agent\n${lines('good', 'unstaged')}`);
});

test('a conflicting edit made while checks run stays, and the unstaged work is kept and named', async () => {
  const { repo, finish } = await pauseCommit();
  repo.write('a.txt', lines('good', 'by an agent'));
  const { stderr } = await finish();
  expect(repo.read('a.txt')).toBe(lines('good', 'by an agent'));
  expect(repo.readNamed(stderr)).toEqual([lines('bad', 'unstaged')]);
});
