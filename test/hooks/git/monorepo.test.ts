import { expect, test } from 'vitest';
import { createRepository, fixer, listFiles } from '../../support/git.ts';

test("`dir` runs a hook in each package that has a staged file, with that package's own tools", async () => {
  const repo = await createRepository(
    { lint: { on: 'pre-commit', dir: 'packages/*', run: 'tool {files} >> "$OUT/calls"' } },
    { '.gitignore': 'node_modules\n', 'packages/untouched/a': 'x' },
  );
  const tool = (name) => `#!/bin/sh\necho ${name} "\${PWD##*/}" "$@"\n`;
  repo.write('node_modules/.bin/tool', tool('shared'), 0o755);
  repo.write('packages/web/node_modules/.bin/tool', tool('own'), 0o755);
  for (const name of ['packages/api/src/a', 'packages/web/b', 'top']) await repo.stage(name, 'x');
  await repo.commit();
  expect(repo.readNote('calls').trim().split('\n').sort()).toEqual(['own web b', 'shared api src/a']);
});

test('fixers run in order, and checks then run together on the restaged result', async () => {
  const meet = (own, other) => ({
    on: 'pre-commit',
    timeout: '60s',
    run: `git show :a.txt > "$OUT/${own}"; until [ -e "$OUT/${other}" ]; do sleep 0.05; done`,
  });
  const repo = await createRepository({
    left: meet('left', 'right'),
    first: { ...fixer, run: 'sleep 0.1; echo first >> {files}' },
    second: { ...fixer, run: 'echo second >> {files}' },
    right: meet('right', 'left'),
  });
  await repo.stage('a.txt', '');
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(repo.readNote('left')).toBe('first\nsecond\n');
});

test('10,000 staged files are split into batches, each file once, and one failed batch fails the hook', async () => {
  const names = Array.from({ length: 10_000 }, (_, index) => `${'long-'.repeat(45)}/${index}`);
  const run = `printf '%s\\0' {files} > "$OUT/batch-$$"; ! grep -q bad {files}`;
  const repo = await createRepository({ list: { on: 'pre-commit', run } });
  for (const name of names) repo.write(name, name.endsWith('/5000') ? 'bad' : '');
  await repo.git('add', '-A');
  expect(await repo.commit()).toMatchObject({ exitCode: 1 });
  await repo.run('sh', ['-c', 'cat "$OUT"/batch-* > "$OUT/listed"']);
  expect(repo.takeListed()).toEqual(names.sort());
});

test('AGENTHOOKS_SKIP skips the named hooks, and AGENTHOOKS=0 all of them', async () => {
  const failing = { on: 'pre-commit', run: 'false' };
  const repo = await createRepository({ a: failing, b: failing, list: { on: 'pre-commit', run: listFiles } });
  await repo.stage('one', 'x');
  expect(await repo.commit([], { env: { AGENTHOOKS_SKIP: 'a,b' } })).toMatchObject({ exitCode: 0 });
  expect(repo.takeListed()).toEqual(['one']);
  await repo.stage('two', 'x');
  expect(await repo.commit([], { env: { AGENTHOOKS: '0' } })).toMatchObject({ exitCode: 0, stderr: '' });
  expect(repo.takeListed()).toEqual([]);
});
