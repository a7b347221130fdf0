import { expect, test } from 'vitest';
import { createRepository, fixer } from '../../support/git.ts';

async function arrange() {
  const trim = { ...fixer, run: `perl -pi -e 's/ +$//' -- {files}` };
  const repo = await createRepository({ trim }, { 'a.txt': 'one\n', 'b.txt': 'two\n' });
  await repo.stage('a.txt', 'one \n');
  return repo;
}

test.each([[[]], [['-a']], [['a.txt']], [['-m', '--amend']], [['--allow-empty-message']]])(
  'commit %j is refused when the fix takes back all that was staged',
  async (args) => {
    const repo = await arrange();
    const { exitCode, stderr } = await repo.commit(args);
    expect([exitCode, await repo.git('rev-list', '--count', 'HEAD')]).toEqual([1, '1']);
    expect(stderr).toContain('the fixes took back all that was staged');
    expect(repo.read('a.txt')).toBe('one\n');
  },
);

test.each([
  [['commit', '--allow-empty'], '2'],
  [['commit', '--amend'], '1'],
  [['commit', '--amen'], '1'],
  [['-c', 'alias.redo=commit --amend', 'redo'], '1'],
])('git %j still works', async (args, count) => {
  const repo = await arrange();
  await repo.git(...args, '-m', 'Meant');
  expect([await repo.git('log', '-1', '--format=%s'), await repo.git('rev-list', '--count', 'HEAD')]).toEqual([
    'Meant',
    count,
  ]);
});

test('a commit that keeps another change goes through, and a typed run passes', async () => {
  const repo = await arrange();
  expect(await repo.agenthooks(['run', 'pre-commit'])).toMatchObject({ exitCode: 0 });
  await repo.stage('a.txt', 'one \n');
  await repo.stage('b.txt', 'three \n');
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(await repo.git('show', '--name-only', '--format=')).toBe('b.txt');
});
