import { expect, test } from 'vitest';
import { createRepository, fixer, lines } from '../../support/git.ts';

test.each([[[]], [['-a']], [['--only', 'a.txt']], [['--include', 'a.txt']], [['--amend']]])(
  'after commit %j the commit holds the fix and the status is clean',
  async (args) => {
    const repo = await createRepository({ fixer }, { 'a.txt': 'one\n' });
    if (args.length === 0 || args[0] === '--amend') await repo.stage('a.txt', 'bad\n');
    else repo.write('a.txt', 'bad\n');
    expect(await repo.commit(args)).toMatchObject({ exitCode: 0 });
    expect(await repo.show('HEAD:a.txt')).toBe('good\n');
    expect(await repo.status()).toBe('');
  },
);

test('--only leaves other staged files staged and unfixed', async () => {
  const repo = await createRepository({ fixer }, { 'a.txt': 'one\n', 'b.txt': 'one\n' });
  repo.write('a.txt', 'bad\n');
  await repo.stage('b.txt', 'bad\n');
  await repo.commit(['--only', 'a.txt']);
  expect(await repo.status()).toBe('M  b.txt');
  expect(await repo.show(':b.txt')).toBe('bad\n');
});

test('what a fixer does to files that are not staged is not committed', async () => {
  const run = `perl -pi -e 's/bad/good/' *.txt`;
  const repo = await createRepository({ fixer: { ...fixer, run } }, { 'tracked.txt': 'bad\n' });
  await repo.stage('a.txt', 'bad\n');
  repo.write('intended.txt', 'bad\n');
  await repo.git('add', '-N', 'intended.txt');
  repo.write('untracked.txt', 'bad\n');
  await repo.commit();
  expect(await repo.git('show', '--format=', '--name-only')).toBe('a.txt');
  expect(await repo.show('HEAD:a.txt')).toBe('good\n');
  expect(await repo.status()).toBe(' A intended.txt\n M tracked.txt\n?? untracked.txt');
});

test('a failed fixer stages nothing', async () => {
  const repo = await createRepository({ fixer: { ...fixer, run: `${fixer.run}; exit 1` } });
  await repo.stage('a.txt', 'bad\n');
  expect(await repo.commit()).toMatchObject({ exitCode: 1 });
  expect(await repo.show(':a.txt')).toBe('bad\n');
  expect(repo.read('a.txt')).toBe('good\n');
});

test('a fix during a merge stops it, because git has already made the tree, and the next commit holds it', async () => {
  const repo = await createRepository(
    { fixer: { ...fixer, on: ['pre-commit', 'pre-merge-commit'] } },
    { 'a.txt': lines('one', 'two') },
  );
  await repo.git('switch', '-qc', 'side');
  repo.write('a.txt', lines('bad', 'two'));
  await repo.commitAll();
  await repo.git('switch', '-q', 'main');
  repo.write('a.txt', lines('one', 'main'));
  await repo.commitAll('Diverge');
  const merge = await repo.run('git', ['merge', '--no-edit', 'side']);
  expect(merge).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('git commit') });
  await repo.commit();
  expect(await repo.git('log', '-1', '--format=%p')).toMatch(/^\w+ \w+$/);
  expect(await repo.show('HEAD:a.txt')).toBe(lines('good', 'main'));
  expect(await repo.status()).toBe('');
});

test('restaging waits for a lock that someone holds for a moment, and fires no hook', async () => {
  const run = `${fixer.run}; rm -f "$OUT/fired"; touch .git/index.lock; (sleep 0.3; rm .git/index.lock) &`;
  const repo = await createRepository({
    fixer: { ...fixer, run },
    quiet: { on: 'pre-commit', run: 'test ! -e "$OUT/fired"' },
    watch: { on: 'post-index-change', run: 'touch "$OUT/fired"' },
  });
  await repo.stage('a.txt', 'bad\n');
  expect(repo.exists(repo.note('fired'))).toBe(true);
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(await repo.show('HEAD:a.txt')).toBe('good\n');
});
