import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository } from '../../support/git.ts';

const run = `
  set -e
  git init -q "$OUT/scratch"
  echo x > "$OUT/scratch/foreign"
  git -C "$OUT/scratch" add foreign
  git clone -q . "$OUT/clone"
  (cd "$OUT/scratch" && git init -q && git add -A && git commit -qm Scratch)
  git diff --cached --name-only > "$OUT/cached"
  (cd / && git -c core.abbrev=9 -C "$OLDPWD/sub" diff --cached --name-only) >> "$OUT/cached"
  env | grep -E '^GIT_(DIR|INDEX_FILE|WORK_TREE|PREFIX)=' > "$OUT/leaked" || true`;

test.each([
  [[], 'sub/staged\n'],
  [['-a'], 'edited\nsub/staged\n'],
  [['--only', 'edited'], 'edited\n'],
])("under commit %j in a linked worktree, a hook's git sees the right repository and index", async (args, cached) => {
  const repo = await createRepository({ probe: { on: 'pre-commit', run } }, { edited: '1', 'sub/staged': '1' });
  const cwd = join(repo.base, 'linked');
  await repo.git('worktree', 'add', '-q', cwd);
  const config = repo.read('.git/config');
  for (const name of ['edited', 'sub/staged']) repo.write(join(cwd, name), '2');
  await repo.git('-C', cwd, 'add', 'sub');
  expect(await repo.commit(args, { cwd })).toMatchObject({ exitCode: 0 });
  expect(repo.readNote('cached')).toBe(cached + cached);
  expect(repo.readNote('leaked')).toBe('');
  expect(repo.read('.git/config')).toBe(config);
  expect(await repo.git('-C', cwd, 'show', '--format=', '--name-only')).toBe(cached.trimEnd());
  expect(await repo.git('-C', repo.note('scratch'), 'ls-tree', '--name-only', 'HEAD')).toBe('foreign');
});

test("a hook's own git add joins the commit under -a", async () => {
  const repo = await createRepository({ add: { on: 'pre-commit', run: 'echo x > made; git add made' } }, { a: '1' });
  repo.write('a', '2');
  await repo.commit(['-a']);
  expect(await repo.git('show', '--format=', '--name-only')).toBe('a\nmade');
  expect(await repo.status()).toBe('');
});
