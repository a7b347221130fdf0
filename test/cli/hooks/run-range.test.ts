import { expect, test } from 'vitest';
import { createRepository, listFiles } from '../../support/git.ts';

test('--from-ref gives the files changed since the fork, and --to-ref ends the range', async () => {
  const repo = await createRepository(
    { list: { on: ['pre-commit', 'pre-push'], files: '*.txt', run: listFiles } },
    { 'old.txt': '', 'both.txt': '' },
  );
  const commitFile = async (name) => {
    repo.write(name, name);
    await repo.commitAll();
  };
  await repo.git('branch', 'side');
  await commitFile('both.txt');
  await commitFile('main.txt');
  await repo.git('switch', 'side');
  await commitFile('one.txt');
  await repo.git('rm', 'old.txt');
  await commitFile('two words.txt');
  const run = async (...args) => {
    const { exitCode, stderr } = await repo.agenthooks(['run', ...args]);
    return [exitCode, repo.takeListed(), stderr];
  };
  expect(await run('pre-commit', '--from-ref', 'main')).toEqual([0, ['one.txt', 'two words.txt'], '']);
  expect(await run('pre-commit', '--from-ref', 'main', '--to-ref', 'HEAD~')).toEqual([0, ['one.txt'], '']);
  expect(await run('pre-commit', '--from-ref', '0'.repeat(40))).toEqual([
    0,
    ['both.txt', 'one.txt', 'two words.txt'],
    '',
  ]);
  expect(await run('pre-commit', '--from-ref=side', '--to-ref=main')).toEqual([
    0,
    ['both.txt'],
    expect.stringContaining('lacks 1 file'),
  ]);
  expect(await run('pre-push', '--from-ref=side', '--to-ref=main')).toEqual([0, ['both.txt', 'main.txt'], '']);
  for (const [args, message] of [
    [['--from-ref', 'mian'], '--from-ref expects a commit, and got "mian"'],
    [['--from-ref', ''], '--from-ref expects a commit, and got ""'],
    [['--to-ref', 'main'], '--to-ref needs --from-ref'],
    [['--all-files', '--from-ref', 'main'], 'expected --all-files or --from-ref'],
    [['--form-ref=main'], 'Unknown option `--form-ref`. Did you mean `--from-ref`?'],
    [['--no-such-Thing'], 'Unknown option `--no-such-Thing`.'],
  ])
    expect(await run('pre-commit', ...args)).toEqual([2, [], expect.stringContaining(message)]);
});

test('--verbose shows what passes, and says why each other hook was skipped', async () => {
  const on = 'pre-commit';
  const repo = await createRepository({
    chatty: { on, run: 'echo Chatter' },
    rust: { on, files: '*.rs', run: 'false' },
    release: { on, branch: 'release', run: 'false' },
    off: { on, skip: true, run: 'false' },
    push: { on: 'pre-push', run: 'false' },
  });
  expect((await repo.agenthooks(['run', on])).stdout).not.toMatch(/Chatter|rust/);
  expect((await repo.agenthooks(['run', on, '--verbose'])).stdout.split('── chatty ──\n')[1].split('\n')).toEqual([
    'Chatter',
    'Skipped:',
    '  - off: it has "skip: true"',
    '  - rust: no file matches "*.rs"',
    '  - release: it is for the branch release, and this is main',
  ]);
});
