import { expect, test } from 'vitest';
import { createRepository, listFiles } from '../../support/git.ts';
import { createSandbox } from '../../support/sandbox.ts';

const listOn = (on, files?) => createRepository({ list: { on, run: listFiles } }, files);

async function diverge(repo) {
  const quietly = (...args) => repo.git('-c', 'core.hooksPath=/dev/null', ...args);
  await quietly('switch', '-qc', 'side');
  repo.write('side', 'x');
  await repo.commitAll();
  await quietly('switch', '-q', 'main');
  repo.write('main', 'x');
  await repo.commitAll();
}

test('the first commit lists its files, before and after', async () => {
  const box = await createSandbox();
  await box.install({ hooks: { list: { on: ['pre-commit', 'post-commit'], run: 'echo {files} >> ../listed' } } });
  box.write('a', 'x');
  await box.git('add', 'a');
  await box.git('commit', '-qm', 'First');
  expect(box.read('../listed')).toBe('a\na\n');
});

test.each(['pre-commit', 'commit-msg', 'post-commit'])(
  '%s lists a renamed file by its new name, and no deleted file or submodule',
  async (event) => {
    const repo = await listOn(event, { old: 'moved', gone: 'x', same: 'y' });
    await repo.git('mv', 'old', 'new');
    await repo.git('rm', '-q', '--cached', 'gone');
    await repo.git('update-index', '--add', '--cacheinfo', `160000,${await repo.git('rev-parse', 'HEAD')},module`);
    await repo.commit();
    expect(repo.takeListed()).toEqual(['new']);
  },
);

test('a deletion triggers only hooks that take no files', async () => {
  const hook = { on: 'pre-commit', files: '*.ts' };
  const hooks = { each: { ...hook, run: 'false {files}' }, whole: { ...hook, run: 'touch "$OUT/ran"' } };
  const repo = await createRepository(hooks, { 'a.ts': 'x' });
  await repo.git('rm', '-q', 'a.ts');
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(repo.exists(repo.note('ran'))).toBe(true);
});

test.each([
  ['pre-merge-commit', [['merge', '--no-edit', 'side']], []],
  ['post-merge', [['merge', '--no-edit', 'side']], ['side']],
  ['post-merge', [['merge', '--squash', 'side']], ['side']],
  [
    'pre-commit',
    [
      ['merge', '--no-commit', 'side'],
      ['commit', '--no-edit'],
    ],
    [],
  ],
  [
    'post-commit',
    [
      ['merge', '--no-commit', 'side'],
      ['commit', '--no-edit'],
    ],
    ['side'],
  ],
  ['post-checkout', [['switch', 'side']], ['side']],
  ['post-checkout', [['worktree', 'add', '../linked', 'side']], ['agenthooks.yaml', 'side']],
  ['post-checkout', [['checkout', '--', 'main']], []],
  ['pre-rebase', [['rebase', 'side']], ['main']],
  ['post-rewrite', [['rebase', 'side']], ['main']],
  ['post-rewrite', [['commit', '--amend', '-m', 'Again']], ['main']],
  [
    'pre-applypatch',
    [
      ['format-patch', '-1', '--output=../patch', 'side'],
      ['am', '../patch'],
    ],
    ['side'],
  ],
])('%s after %j lists %j', async (event, commands, expected) => {
  const repo = await listOn(event);
  await diverge(repo);
  for (const args of commands) await repo.git(...args);
  expect(repo.takeListed()).toEqual(expected);
});

test("hooks get git's arguments and stdin", async () => {
  const repo = await createRepository({
    sign: { on: 'commit-msg', run: 'echo Signed >> {1}' },
    rewrite: { on: 'post-rewrite', run: '{ echo {1}; cat; } > "$OUT/rewrite"' },
  });
  const before = await repo.git('rev-parse', 'HEAD');
  await repo.commit(['--amend']);
  expect(await repo.git('log', '-1', '--format=%B')).toContain('Signed');
  expect(repo.readNote('rewrite')).toBe(`amend\n${before} ${await repo.git('rev-parse', 'HEAD')}\n`);
});
