import { expect, test } from 'vitest';
import { createRepository, fixer, lines, listFiles } from '../../support/git.ts';

/** Makes a branch from the first commit for each set of files, and leaves `main` checked out. */
async function createBranches(hooks, branches) {
  const repo = await createRepository(hooks, { 'both.txt': lines('one', 'two') });
  const base = await repo.git('rev-parse', 'HEAD');
  for (const [name, files] of Object.entries(branches)) {
    await repo.git('switch', '-qC', name, base);
    for (const [path, content] of Object.entries(files)) repo.write(path, content);
    await repo.commitAll();
  }
  await repo.git('switch', '-q', 'main');
  return repo;
}

const side = { 'both.txt': lines('side', 'two'), 'side.txt': 'bad\n' };
const main = { 'both.txt': lines('one', 'main'), 'main.txt': 'bad\n' };

test.each([
  ['the look-ahead', (repo) => repo.commit()],
  ['commit -a', (repo) => repo.commit(['-a'])],
  ['a typed run', (repo) => repo.agenthooks(['run', 'pre-commit'])],
])('after a conflict, a fixer gets only what differs from both parents, through %s', async (_, finish) => {
  const repo = await createBranches({ fixer }, { side, main: { ...main, 'both.txt': lines('main', 'two') } });
  expect(await repo.run('git', ['merge', 'side'])).toMatchObject({ exitCode: 1 });
  await repo.stage('both.txt', 'bad resolution\n');
  await repo.stage('added.txt', 'bad\n');
  expect(await finish(repo)).toMatchObject({ exitCode: 0 });
  const staged = await Promise.all(['both', 'added', 'side', 'main'].map((name) => repo.show(`:${name}.txt`)));
  expect(staged).toEqual(['good resolution\n', 'good\n', 'bad\n', 'bad\n']);
});

test.each([
  ['pre-merge-commit', []],
  ['commit-msg', []],
  ['pre-commit', ['--no-commit']],
])('%s of an octopus merge lists what differs from every parent', async (on, options) => {
  const branches = { side, third: { 'third.txt': 'x' }, main };
  const repo = await createBranches({ list: { on, run: listFiles } }, branches);
  await repo.git('merge', '--no-edit', ...options, 'side', 'third');
  if (options.length > 0) await repo.commit();
  expect((await repo.git('log', '-1', '--format=%P')).split(' ')).toHaveLength(3);
  expect(repo.takeListed()).toEqual(['both.txt']);
});

test('a squash has one parent, so it lists every file', async () => {
  const repo = await createBranches({ list: { on: 'pre-commit', run: listFiles } }, { side, main });
  await repo.git('merge', '--squash', 'side');
  await repo.commit();
  expect(repo.takeListed()).toEqual(['both.txt', 'side.txt']);
});

test("the other branch's files still trigger guards and whole checks, which see them as staged", async () => {
  const hook = { on: 'pre-commit', files: 'side.txt' };
  const hooks = { guard: { ...hook, deny: 'No.' }, whole: { ...hook, run: 'cp side.txt "$OUT/seen"' } };
  const repo = await createBranches(hooks, { side, main });
  await repo.git('merge', '--no-commit', 'side');
  repo.write('side.txt', 'unstaged\n');
  expect((await repo.commit()).stderr).toMatch(/: guard$/);
  expect([repo.readNote('seen'), repo.read('side.txt')]).toEqual(['bad\n', 'unstaged\n']);
});
