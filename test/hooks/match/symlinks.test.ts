import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCaller, decisionOf } from '../../support/agent-events.ts';
import { createRepository, listFiles } from '../../support/git.ts';

const append = 'for file in {files}; do echo fixed >> "$file"; done';
const events = ['pre-commit', 'commit-msg', 'post-commit', 'pre-push', 'pre-edit', 'post-edit', 'stop'];

test.each(['pre-commit', 'commit-msg', 'post-commit', 'pre-push'])('%s hands over no symlink', async (on) => {
  const repo = await createRepository({ list: { on, files: '*.md', run: listFiles } });
  await repo.git('init', '-q', '--bare', repo.note('remote'));
  repo.write('AGENTS.md', 'x');
  symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
  symlinkSync('nowhere', repo.path('dangling.md'));
  await repo.git('add', '-A');
  await repo.commit();
  await repo.git('push', '-q', repo.note('remote'), 'main');
  expect(repo.takeListed()).toEqual(['AGENTS.md']);
});

test('at a commit, what is staged decides whether a file is a link', async () => {
  const repo = await createRepository({ list: { on: 'pre-commit', run: listFiles } });
  symlinkSync('file', repo.path('link'));
  repo.write('file', 'x');
  await repo.git('add', '-A');
  for (const name of ['link', 'file']) rmSync(repo.path(name));
  repo.write('link', 'x');
  symlinkSync('link', repo.path('file'));
  await repo.commit();
  expect(repo.takeListed()).toEqual(['file']);
});

test('no event leads a fixer out of the repository, through a linked file or directory', async () => {
  const repo = await createRepository(
    {
      each: { on: events, files: '*.md', run: append, fix: true },
      inside: { on: events, dir: 'docs', run: 'echo fixed >> a.md', fix: true },
    },
    { 'docs/a.md': 'x' },
  );
  const agent = createCaller(repo);
  await agent.prompt();
  repo.write(repo.note('outside/a.md'), 'untouched');
  symlinkSync(repo.note('outside/a.md'), repo.path('link.md'));
  await repo.git('add', 'link.md');
  rmSync(repo.path('docs'), { recursive: true });
  symlinkSync(repo.note('outside'), repo.path('docs'));
  for (const path of ['link.md', 'docs/a.md']) {
    await agent.preEdit(path);
    await agent.postEdit(path);
  }
  await agent.stop();
  for (const args of [['pre-commit', '--all-files'], ['pre-commit', '--files', 'link.md'], ['stop']])
    expect(await repo.agenthooks(['run', ...args])).toMatchObject({ exitCode: 0 });
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(repo.readNote('outside/a.md')).toBe('untouched');
});

test('a link triggers guards and hooks without {files}, and is not among the files of a module', async () => {
  const hook = { on: 'pre-commit', files: '*.md' };
  const repo = await createRepository(
    { guard: { ...hook, deny: 'No.' }, whole: { ...hook, run: 'false' }, module: { ...hook, module: 'list.mjs' } },
    { 'list.mjs': 'export default ({ files }) => ({ message: "given " + JSON.stringify(files) });' },
  );
  symlinkSync('list.mjs', repo.path('CLAUDE.md'));
  await repo.git('add', '-A');
  expect((await repo.commit()).stderr).toMatch(/given \[\].*: guard, whole$/s);
});

test("before a tool, a check is given a link's own name, so that it can refuse the call", async () => {
  const repo = await createRepository({ check: { on: 'pre-edit', files: '.env', run: 'false {files}' } });
  symlinkSync('vault', repo.path('.env'));
  expect(decisionOf(await createCaller(repo).preEdit('.env'))).toBe('deny');
});
