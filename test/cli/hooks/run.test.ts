import { expect, test } from 'vitest';
import { createRepository, fixer, listFiles } from '../../support/git.ts';
import { createSandbox } from '../../support/sandbox.ts';

const list = { on: ['pre-commit', 'pre-push', 'stop'], files: '*.txt', run: listFiles };
const files = { 'a.txt': 'x', 'src/b.txt': 'x', 'src/c.md': 'x' };

test.each([
  [['pre-commit'], ['staged.txt']],
  [
    ['pre-commit', '--all-files'],
    ['a.txt', 'src/b.txt', 'staged.txt'],
  ],
  [
    ['pre-commit', '--files', 'b.txt', 'c.md', '../untracked.txt'],
    ['src/b.txt', 'untracked.txt'],
  ],
  [['pre-commit', '--files', '.'], ['src/b.txt']],
  [['pre-push'], ['a.txt', 'src/b.txt']],
  [['stop'], ['staged.txt', 'untracked.txt']],
])('run %j, from a subdirectory, lists %j', async (args, expected) => {
  const repo = await createRepository({ list }, files);
  await repo.stage('staged.txt', 'x');
  repo.write('untracked.txt', 'x');
  expect(await repo.agenthooks(['run', ...args], { cwd: repo.path('src') })).toMatchObject({ exitCode: 0 });
  expect(repo.takeListed()).toEqual(expected);
});

test('it needs no approval, and --json and --hook give the chosen results', async () => {
  const box = await createSandbox();
  const hooks = { good: { on: 'commit-msg', run: 'echo {1}' }, bad: { on: 'commit-msg', run: 'echo why; exit 3' } };
  box.write('agenthooks.yaml', JSON.stringify({ hooks }));
  const all = await box.agenthooks(['run', 'commit-msg', '--json', '--', '007']);
  expect(all.exitCode).toBe(1);
  expect(JSON.parse(all.stdout)).toMatchObject({
    passed: false,
    hooks: [
      { name: 'good', status: 'passed', output: '007\n' },
      { name: 'bad', status: 'failed', cause: 'exit 3', output: 'why\n' },
    ],
  });
  expect(await box.agenthooks(['run', 'commit-msg', '--hook', 'good'])).toMatchObject({ exitCode: 0 });
});

test('with --all-files a fixer works on the files as they are, and stages nothing', async () => {
  const repo = await createRepository({ fixer });
  await repo.stage('a.txt', 'bad\n', 'bad, and more\n');
  await repo.agenthooks(['run', 'pre-commit', '--all-files']);
  expect([repo.read('a.txt'), await repo.show(':a.txt')]).toEqual(['good, and more\n', 'bad\n']);
});

test('bad usage exits 2 and names the mistake', async () => {
  const repo = await createRepository({ list }, files);
  for (const [args, message] of [
    [['pre_commit'], 'pre-commit'],
    [['pre-commit', '--hook', 'lost'], '(list), and got "lost"'],
    [['pre-commit', '--files', 'missing'], '"missing"'],
    [['pre-commit', '--files', '..'], 'inside'],
    [['pre-commit', '--files'], '--files'],
    [['pre-commit', 'a.txt'], 'after --files'],
    [['pre-commit', '--all-files', '--files', 'a.txt'], 'both'],
  ]) {
    const result = await repo.agenthooks(['run', ...args]);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
});
