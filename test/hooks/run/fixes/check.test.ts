import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, fixBad, fixer, lines, snapshot } from '../../../support/git.ts';

const runAll = (repo, args = [], env = {}) => repo.agenthooks(['run', 'pre-commit', '--all-files', ...args], { env });
const changedLines = (text) => text.split('\n').filter((line) => /^[-+](?![-+]{2})/.test(line));
const whole = (run) => ({ on: 'pre-commit', run, fix: true });

test.each([
  [['--check'], undefined, 1],
  [[], 'true', 1],
  [[], 'woodpecker', 1],
  [['--check'], 'false', 1],
  [['--fix'], 'true', 0],
  [[], undefined, 0],
  [[], '', 0],
  [[], '0', 0],
  [[], 'false', 0],
])('run %j with CI=%s exits %i after a fix, which stays', async (args, CI, exitCode) => {
  const repo = await createRepository({ fixer }, { 'a.txt': 'bad\n', 'b.txt': 'fine\n' });
  const result = await runAll(repo, args, { CI });
  expect(result.exitCode).toBe(exitCode);
  expect(changedLines(result.stdout)).toEqual(exitCode ? ['-bad', '+good'] : []);
  expect(repo.read('a.txt')).toBe('good\n');
  // The fixer writes every file again, with the same bytes.
  expect(await runAll(repo, args, { CI })).toMatchObject({ exitCode: 0 });
});

test('--check and --fix exclude each other, and CI does not change a commit', async () => {
  const repo = await createRepository({ fixer });
  expect(await runAll(repo, ['--check', '--fix'])).toMatchObject({ exitCode: 2 });
  await repo.stage('a.txt', 'bad\n');
  expect(await repo.commit([], { env: { CI: 'true' } })).toMatchObject({ exitCode: 0 });
  expect(await repo.show('HEAD:a.txt')).toBe('good\n');
});

test("each diff holds that fixer's change, and none of the person's", async () => {
  const second = { ...fixer, run: `perl -pi -e 's/good/best/' {files}` };
  const repo = await createRepository({ fixer, second }, { 'a.txt': lines('bad', 'old'), 'b.txt': 'old\n' });
  repo.write('a.txt', lines('bad', 'mine'));
  repo.write('b.txt', 'mine\n');
  const { hooks } = JSON.parse((await runAll(repo, ['--check', '--json'])).stdout);
  expect(hooks.map(({ status, changed, output }) => [status, changed, changedLines(output)])).toEqual([
    ['failed', ['a.txt'], ['-bad', '+good']],
    ['failed', ['a.txt'], ['-good', '+best']],
  ]);
});

test('the diff of a fixer without {files} takes back exactly what it did, in a dirty worktree', async () => {
  const script = `perl -pi -e 's/bad/good/' *.txt sub/*; rm gone; echo new > 'néw file'; chmod +x tool; ln -s tool link; echo old > undone; echo x > ignored`;
  const committed = { 'clean.txt': 'bad\n', 'sub/a b': 'bad\n', 'dirty.txt': 'old\n', 'mine.txt': 'old\n' };
  const others = { gone: 'x\n', tool: 'x\n', undone: 'old\n', '.gitignore': 'ignored\n' };
  const repo = await createRepository({ all: whole(script) }, { ...committed, ...others });
  await repo.stage('dirty.txt', 'staged\n', lines('bad', 'mine'));
  for (const name of ['mine.txt', 'undone']) repo.write(name, 'mine\n');
  repo.write('untracked.txt', 'bad\n');
  await repo.git('config', 'diff.external', 'false');
  const [before, index] = [snapshot(repo.root), await repo.git('ls-files', '--stage')];
  const [{ changed, output }] = JSON.parse((await runAll(repo, ['--check', '--json'])).stdout).hooks;
  expect(changed.join()).toBe('clean.txt,dirty.txt,gone,link,néw file,sub/a b,tool,undone,untracked.txt');
  expect(await repo.git('ls-files', '--stage')).toBe(index);
  expect(readdirSync(join(repo.state, 'scratch'))).toEqual([]);
  await repo.run('git', ['apply', '--reverse'], { input: output, reject: true });
  expect(snapshot(repo.root)).toEqual({ ...before, ignored: expect.anything() });
});

test('a file that a fixer was not given counts too', async () => {
  const repo = await createRepository(
    { fixer: { ...fixer, run: `${fixBad}; echo new > lock` } },
    { 'a.txt': 'fine\n', lock: 'old\n' },
  );
  const { exitCode, stdout } = await runAll(repo, ['--check']);
  expect([exitCode, changedLines(stdout)]).toEqual([1, ['-old', '+new']]);
});

test('on the staged files, the fix is left unstaged beside the unstaged work, and checks still run', async () => {
  const repo = await createRepository({ fixer, check: { on: 'pre-commit', run: 'true' } });
  await repo.stage('a.txt', lines('bad', 'two'), lines('bad', 'unstaged'));
  const { exitCode, stdout } = await repo.agenthooks(['run', 'pre-commit', '--check']);
  expect([exitCode, changedLines(stdout)]).toEqual([1, ['-bad', '+good']]);
  expect(stdout).toContain('✓ check');
  expect([repo.read('a.txt'), await repo.show(':a.txt')]).toEqual([lines('good', 'unstaged'), lines('bad', 'two')]);
});

test('a fixer that fails shows its own output and its diff', async () => {
  const repo = await createRepository({ f: { ...fixer, run: `${fixBad}; echo why; exit 3` } }, { 'a.txt': 'bad\n' });
  expect((await runAll(repo, ['--check'])).stdout).toMatch(/1 changed +exit 3\n.*why\n.*\+good/s);
});

test('a file too large to keep is still compared by content', async () => {
  const files = { 'a.txt': 'bad, and long\n', 'b.txt': 'fine, and long\n' };
  const repo = await createRepository({ fixer: { ...fixer, run: `perl -pi -e 's/bad/top/' {files}` } }, files);
  const { stdout } = await runAll(repo, ['--check', '--json'], { AGENTHOOKS_TEST_LIMITS: 'fixFileBytes=4' });
  expect(JSON.parse(stdout).hooks).toMatchObject([
    { status: 'failed', changed: ['a.txt'], output: expect.stringContaining('a.txt changed, and is too large') },
  ]);
});

test("a commit's line says how many files each fixer changed, by content", async () => {
  const repo = await createRepository({
    fixer: { ...fixer, run: `perl -pi -e 's/bad/top/' {files}` },
    idle: { ...fixer, run: 'touch {files}' },
    all: whole('echo more >> c.txt'),
  });
  for (const [name, content] of Object.entries({ 'a.txt': 'bad\n', 'b.txt': 'bad\n', 'c.txt': 'fine\n' }))
    await repo.stage(name, content);
  const { stderr } = await repo.commit();
  expect(stderr).toMatch(/✓ fixer +\S+ +3 files +2 changed$/m);
  expect(stderr).toMatch(/✓ idle +\S+ +3 files$/m);
  expect(stderr).toMatch(/✓ all +\S+ +1 file changed$/m);
});
