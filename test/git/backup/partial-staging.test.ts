import { chmodSync, existsSync, mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createRepository, fixBad, fixer, lines, listFiles, snapshot } from '../../support/git.ts';

const reader = { on: 'pre-commit', run: 'cat -- {files} > "$OUT/seen"' };

test('fixers and checks see the staged half, and the other half survives uncommitted', async () => {
  const repo = await createRepository({ fixer, reader }, { 'a.txt': lines('one', 'two') });
  await repo.stage('a.txt', lines('bad', 'two'), lines('bad', 'unstaged'));
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(repo.readNote('seen')).toBe(lines('good', 'two'));
  expect(await repo.show('HEAD:a.txt')).toBe(lines('good', 'two'));
  expect(repo.read('a.txt')).toBe(lines('good', 'unstaged'));
  expect(await repo.status()).toBe(' M a.txt');
  expect(await repo.git('for-each-ref', 'refs/stash')).toBe('');
  expect(repo.exists('.git/agenthooks/backup')).toBe(false);
});

test('fixes on both sides of an unstaged edit are merged with it', async () => {
  const repo = await createRepository({ fixer });
  await repo.stage('a.txt', lines('bad', lines('middle', 'bad')), lines('bad', lines('unstaged', 'bad')));
  await repo.commit();
  expect(repo.read('a.txt')).toBe(lines('good', lines('unstaged', 'good')));
});

test('a failed check gives the file back with its mode', async () => {
  const repo = await createRepository({ check: { on: 'pre-commit', run: '! grep bad {files}' } });
  await repo.stage('a.txt', 'bad\n', 'fine\n');
  chmodSync(repo.path('a.txt'), 0o600);
  expect(await repo.commit()).toMatchObject({ exitCode: 1 });
  expect(snapshot(repo.root)['a.txt']).toEqual({ mode: 0o600, content: 'fine\n' });
  expect(await repo.show(':a.txt')).toBe('bad\n');
});

test('a fix on the line of an unstaged edit is committed, and the file stays as the person left it', async () => {
  const repo = await createRepository({ fixer });
  await repo.stage('a.txt', 'bad\n', 'bad, and more\n');
  const { exitCode, stderr } = await repo.commit();
  expect(exitCode).toBe(0);
  expect(stderr).toMatch(/a\.txt.*conflicts with your unstaged/);
  expect(await repo.show('HEAD:a.txt')).toBe('good\n');
  expect(repo.read('a.txt')).toBe('bad, and more\n');
});

test('a staged file that was deleted with its directory is checked, and stays deleted', async () => {
  const repo = await createRepository({ fixer, reader });
  await repo.stage('new/deep/a.txt', 'bad\n');
  rmSync(repo.path('new'), { recursive: true });
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(await repo.show('HEAD:new/deep/a.txt')).toBe('good\n');
  expect(repo.exists('new')).toBe(false);
});

test('a directory or a symlink in the way of a staged file is left alone, and named', async () => {
  const repo = await createRepository({ fixer });
  await repo.stage('a.txt', 'bad\n');
  await repo.stage('linked/b.txt', 'bad\n');
  for (const name of ['a.txt', 'linked']) rmSync(repo.path(name), { recursive: true });
  repo.write('a.txt/inner', 'mine');
  repo.write('elsewhere/b.txt', 'bad, mine');
  symlinkSync('elsewhere', repo.path('linked'));
  const before = snapshot(repo.root);
  expect((await repo.commit()).stderr).toMatch(/a\.txt[\s\S]*linked\/b\.txt/);
  expect(snapshot(repo.root)).toEqual(before);
  expect(await repo.show('HEAD:a.txt')).toBe('bad\n');
});

test("a fixer's change of mode is committed and merged", async () => {
  const repo = await createRepository({ mode: { ...fixer, run: 'chmod +x {files}' } });
  await repo.stage('a.txt', 'staged\n', 'unstaged\n');
  await repo.commit();
  expect(await repo.git('ls-tree', 'HEAD', 'a.txt')).toMatch(/^100755/);
  expect(repo.read('a.txt')).toBe('unstaged\n');
  expect(statSync(repo.path('a.txt')).mode & 0o100).toBe(0o100);
});

test.each([
  ['true', '\r\n'],
  ['true', '\n'],
  ['input', '\r\n'],
])('with autocrlf=%s, a file whose lines end in %j keeps them and gets the fix', async (autocrlf, ending) => {
  const text = (first, last) => lines(first, last).replaceAll('\n', ending);
  const repo = await createRepository({ fixer });
  await repo.git('config', 'core.autocrlf', autocrlf);
  await repo.stage('a.txt', text('bad', 'two'), text('bad', 'unstaged'));
  await repo.commit();
  expect(await repo.show('HEAD:a.txt')).toBe(lines('good', 'two'));
  expect(repo.read('a.txt')).toBe(text('good', 'unstaged'));
});

test('hooks see smudged content, and the commit holds cleaned content', async () => {
  const repo = await createRepository({ fixer, reader }, { '.gitattributes': '*.txt filter=rot13\n' });
  for (const side of ['clean', 'smudge']) await repo.git('config', `filter.rot13.${side}`, 'tr a-z n-za-m');
  await repo.stage('a.txt', lines('bad', 'x'), lines('bad', 'unstaged'));
  await repo.commit();
  expect(repo.readNote('seen')).toBe(lines('good', 'x'));
  expect(await repo.git('cat-file', 'blob', 'HEAD:a.txt')).toBe(lines('tbbq', 'k').trimEnd());
  expect(repo.read('a.txt')).toBe(lines('good', 'unstaged'));
});

test.each([
  ['--assume-unchanged', 'h'],
  ['--skip-worktree', 'S'],
])('local changes behind %s are neither checked nor committed', async (flag, tag) => {
  const repo = await createRepository({ fixer });
  await repo.stage('a.txt', lines('bad', 'two'));
  await repo.git('update-index', flag, 'a.txt');
  repo.write('a.txt', lines('bad', 'private'));
  await repo.commit();
  expect(await repo.show('HEAD:a.txt')).toBe(lines('good', 'two'));
  expect(repo.read('a.txt')).toBe(lines('good', 'private'));
  expect(await repo.git('ls-files', '-v', 'a.txt')).toBe(`${tag} a.txt`);
});

test('a staged file outside a sparse checkout is committed as it is', async () => {
  const repo = await createRepository({ fixer: { ...fixer, run: `${listFiles}; ${fixBad}` } });
  await repo.stage('in/a.txt', 'bad\n');
  await repo.stage('out/b.txt', 'bad\n');
  await repo.git('sparse-checkout', 'set', 'in');
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(repo.takeListed()).toEqual(['in/a.txt']);
  expect(await repo.show('HEAD:out/b.txt')).toBe('bad\n');
  expect(repo.exists('out')).toBe(false);
});

test('a large file whose unstaged edit is only its last byte gets it back', async () => {
  const repo = await createRepository({ reader });
  const body = 'x'.repeat(3_000_000);
  await repo.stage('big', `${body}1`, `${body}2`);
  await repo.commit();
  expect([repo.readNote('seen').at(-1), repo.read('big').at(-1)]).toEqual(['1', '2']);
});

test.runIf(existsSync('/dev/shm'))('a worktree on another file system than its git directory works alike', async () => {
  const repo = await createRepository({ fixer });
  const cwd = mkdtempSync('/dev/shm/ah-');
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  await repo.git('worktree', 'add', '-qb', 'elsewhere', cwd);
  repo.write(`${cwd}/a.txt`, lines('bad', 'two'));
  await repo.git('-C', cwd, 'add', 'a.txt');
  repo.write(`${cwd}/a.txt`, lines('bad', 'unstaged'), 0o600);
  expect(await repo.commit([], { cwd })).toMatchObject({ exitCode: 0 });
  expect(snapshot(cwd)['a.txt']).toEqual({ mode: 0o600, content: lines('good', 'unstaged') });
});

test('the debug trace counts what was hidden, restaged and restored, and quotes none of it', async () => {
  const repo = await createRepository({ fixer });
  await repo.stage('a.txt', lines('bad', 'two'), lines('bad', 'hunter2'));
  repo.env.AGENTHOOKS_DEBUG = '1';
  const { stderr } = await repo.commit();
  expect(stderr).toContain('hid the unstaged changes of 1 file');
  expect(stderr).toContain('restaged 1 file');
  expect(stderr).toContain('the run ended; 1 restored');
  expect(stderr).not.toContain('hunter2');
});
