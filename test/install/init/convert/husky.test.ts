import { expect, test } from 'vitest';
import { createProject, hasPeers, husky, logger } from '../support.ts';

test.runIf(hasPeers)('each script runs once, converted or not, also after husky is set up again', async () => {
  const box = await createProject({
    'node_modules/.bin/one': logger,
    '.gitignore': 'node_modules\n',
    'package.json': { scripts: { prepare: 'husky' }, devDependencies: { agenthooks: '*' } },
    '.husky/pre-commit': 'one "$0"\n',
    '.husky/commit-msg': 'one $1\n',
  });
  await box.run('node', [husky], { reject: true });
  expect((await box.init('--convert')).leftovers).toEqual([
    { source: '.husky/pre-commit', reason: 'it uses its own path' },
  ]);
  expect(JSON.parse(box.read('package.json')).scripts.prepare).toBe('husky && agenthooks install');
  await box.agenthooks(['install']);
  await box.run('node', [husky], { reject: true });
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
  expect(box.takeLog()).toEqual(['one .git/COMMIT_EDITMSG', 'one .husky/pre-commit']);
});

test("lint-staged's config goes once it is unused, and one that is code is never run", async () => {
  const plain = await createProject({ 'package.json': { name: 'a', 'lint-staged': { '*.js': 'one' } } });
  expect((await plain.init('--convert')).converted).toEqual(['lint-staged']);
  expect(plain.read('package.json')).toBe('{\n  "name": "a"\n}\n');

  const code = await createProject({
    'lint-staged.config.js': 'require("fs").writeFileSync("was-run", "")',
    '.husky/pre-commit': 'lint-staged\n',
  });
  expect((await code.init('--convert')).hooks).toMatchObject({
    'lint-staged': { run: expect.stringMatching(/\nlint-staged$/), fix: true },
  });
  expect(['was-run', 'lint-staged.config.js'].filter(code.exists)).toEqual(['lint-staged.config.js']);
});

test.each([
  ['husky install && make', 'agenthooks install && make'],
  ['husky || true', 'agenthooks install'],
  ['is-ci || husky', 'is-ci || agenthooks install'],
])('the prepare script "%s" becomes "%s"', async (prepare, expected) => {
  const box = await createProject({
    'package.json': { scripts: { prepare, staged: 'lint-staged' }, 'lint-staged': { '*': 'one' } },
    '.husky/pre-commit': 'pnpm run staged && two\n',
  });
  expect((await box.init('--convert')).hooks).toMatchObject({
    one: { fix: true },
    two: { after: 'one' },
  });
  expect(JSON.parse(box.read('package.json'))).toMatchObject({ scripts: { prepare: expected }, 'lint-staged': {} });
});

test('scripts that would do something else are named and left, with the tasks that they may call', async () => {
  const scripts = {
    '.husky/pre-commit': './scripts/calls-it.sh; . "$0.local"\n',
    '.husky/commit-msg': '#!/usr/bin/env node\nconsole.log(1)\n',
    '.husky/post-commit': 'echo {branch}\n',
    '.husky/pre-push': '#!/bin/bash\n[[ -n $1 ]]\n',
    '.lintstagedrc': '{"*": "one"}',
  };
  const box = await createProject(scripts);
  const { leftovers, files } = await box.init('--convert');
  expect(leftovers.map(({ source }) => source).sort()).toEqual(Object.keys(scripts).sort());
  expect(files).toEqual([{ action: 'create', path: box.path('agenthooks.yaml') }]);
});

test("a push's converted hooks still run in the worktree", async () => {
  const box = await createProject({
    '.husky/pre-commit': 'true\n',
    '.husky/pre-push': 'echo "husky $PWD" >> ~/log\n',
    'lefthook.yml': { 'pre-push': { commands: { shared: { run: 'echo "shared $PWD" >> ~/log' } } } },
    'lefthook-local.yml': { 'pre-push': { commands: { own: { run: 'echo "own $PWD" >> ~/log' } } } },
  });
  const { hooks } = await box.init('--convert');
  expect(hooks.true).not.toHaveProperty('inPlace');
  await box.agenthooks(['install']);
  await box.commit();
  box.write('uncommitted', '');
  await box.git('push', '-q', '.', 'main:side');
  expect(box.takeLog()).toEqual(['husky', 'own', 'shared'].map((name) => `${name} ${box.root}`));
});

test.for([
  ['a formatter', 'perl -pi -e s/ugly/neat/ a.txt b.txt'],
  ['an unknown script', './tidy'],
  ['an unknown script after a fixer', 'npx lint-staged # Markdown\n./tidy'],
])('%s that did not stage still does not, and unstaged work on a line that it rewrites stays', async ([, script]) => {
  const box = await createProject({
    '.husky/pre-commit': `${script}\n`,
    ...(script.includes('lint-staged') && { '.lintstagedrc': { 'a.txt': 'perl -pi -e s/first/fixed/' } }),
    tidy: '#!/bin/sh\nperl -pi -e s/ugly/neat/ a.txt b.txt\n',
    'a.txt': 'first\n-\n-\nugly\n',
    'b.txt': 'ugly\n',
  });
  await box.init('--convert');
  await box.agenthooks(['install']);
  await box.git('add', '-A');
  box.write('a.txt', 'first\n-\n-\nugly, and mine\n');
  await box.git('commit', '-qm', 'Test');
  const first = script.includes('lint-staged') ? 'fixed' : 'first';
  expect(await box.git('show', 'HEAD:a.txt', 'HEAD:b.txt')).toBe(`${first}\n-\n-\nugly\nugly`);
  expect([box.read('a.txt'), box.read('b.txt')]).toEqual(['first\n-\n-\nugly, and mine\n', 'neat\n']);
});

test("an editor's save during an unknown script stays in the file", async () => {
  const box = await createProject({ '.husky/pre-commit': 'echo "ugly, and mine too" > a.txt\n', 'a.txt': 'ugly\n' });
  await box.init('--convert');
  await box.agenthooks(['install']);
  await box.git('add', '-A');
  box.write('a.txt', 'ugly, and mine\n');
  await box.git('commit', '-qm', 'Test');
  expect(box.read('a.txt')).toBe('ugly, and mine too\n');
});

test("a teammate's init.sh is read, and what is left of older huskies does no harm", async () => {
  const box = await createProject({
    'package.json': { husky: { hooks: { 'pre-commit': 'unused' } } },
    '.husky/pre-commit': 'if true; then\n  . "$(dirname -- "$0")/_/husky.sh"\nfi\necho "$WHO" >> ~/log\n',
  });
  expect((await box.init('--convert')).leftovers).toEqual([]);
  await box.agenthooks(['install']);
  box.write('../../home/.config/husky/init.sh', 'export WHO=teammate\n');
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
  expect(box.takeLog()).toEqual(['teammate']);
});

test('a set-up in postinstall, the only script that newer Yarns run, is handed over there', async () => {
  const box = await createProject({
    'package.json': { scripts: { postinstall: 'husky install 2>/dev/null || true' } },
    '.husky/pre-commit': 'one\n',
  });
  const { notes } = await box.init('--convert');
  expect(JSON.parse(box.read('package.json')).scripts).toEqual({ postinstall: 'agenthooks install' });
  expect(notes.join('\n')).toMatch(/"postinstall" script now calls it.*on no registry.*\n.*--ignore-scripts/);
});
