import { expect, test } from 'vitest';
import { createProject, hasPeers, husky, logger } from './support.ts';

const tools = Object.fromEntries(['one', 'two', 'lint-staged'].map((name) => [`node_modules/.bin/${name}`, logger]));

test.runIf(hasPeers)('each script runs once, converted or not, also after husky is set up again', async () => {
  const box = await createProject({
    ...tools,
    '.gitignore': 'node_modules\n',
    'package.json': { scripts: { prepare: 'husky' }, devDependencies: { agenthooks: '*' } },
    'lint-staged.config.js': 'require("fs").writeFileSync("was-run", "")',
    '.husky/pre-commit': 'lint-staged\n',
    '.husky/commit-msg': '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\none $1\ngrep -q Test "$1"\ntwo\n',
  });
  await box.run('node', [husky], { reject: true });
  const { leftovers } = await box.init('--convert');
  expect(leftovers[0]).toEqual({
    source: '.husky/pre-commit',
    reason: expect.stringContaining('lint-staged.config.js'),
  });
  expect(box.exists('was-run')).toBe(false);
  expect(JSON.parse(box.read('package.json')).scripts.prepare).toBe('husky && agenthooks install');
  await box.agenthooks(['install']);
  await box.run('node', [husky], { reject: true });
  expect(await box.commit('Other')).toMatchObject({ exitCode: 1 });
  expect(box.takeLog()).toEqual(['lint-staged ', 'one .git/COMMIT_EDITMSG']);
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
  expect(box.takeLog()).toEqual(['lint-staged ', 'one .git/COMMIT_EDITMSG', 'two ']);
});

test("a file goes to its nearest lint-staged config, and a task's words stay text", async () => {
  const manifest = {
    name: 'a',
    'lint-staged': { '*.js': [`one "a b" $HOME *.x`, 'git add'], '!*.{js,json,yaml}': 'two' },
  };
  const box = await createProject({
    ...tools,
    '.gitignore': 'node_modules\n',
    'package.json': manifest,
    'pkg/.lintstagedrc.yaml': '"*.js": one nested\n',
    'src/a.js': '',
    'pkg/deep/b.js': '',
    'pkg/c.txt': '',
  });
  const { kept } = await box.init('--convert');
  await box.agenthooks(['install']);
  await box.commit();
  expect(box.takeLog()).toEqual(['one a b $HOME *.x src/a.js', 'one nested deep/b.js', 'two .gitignore']);
  expect(box.read('package.json')).toBe('{\n  "name": "a"\n}\n');
  expect(JSON.parse(box.read(`${kept}/package.json`))).toEqual(manifest);
  expect(box.read(`${kept}/pkg/.lintstagedrc.yaml`)).toBe('"*.js": one nested\n');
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
    one: { run: 'one {files}', fix: true },
    two: { run: 'two' },
  });
  expect(JSON.parse(box.read('package.json'))).toMatchObject({ scripts: { prepare: expected }, 'lint-staged': {} });
});

test.each([
  '. "$(dirname "$0")/common.sh"\n',
  '#!/usr/bin/env node\nconsole.log(1)\n',
  'if [ -z "$CI" ]; then\n  npx lint-staged\nfi\n',
  'cd web && npx lint-staged\n',
  'npx lint-staged --config other.json\n',
  'echo {branch}\n',
  './scripts/calls-it.sh; . "$0.local"\n',
])('%j is named and left, with the tasks it may call', async (script) => {
  const box = await createProject({ '.husky/pre-commit': script, '.lintstagedrc': '{"*": "one"}' });
  const { leftovers, files } = await box.init('--convert');
  expect(leftovers.map(({ source }) => source)).toEqual(['.husky/pre-commit', '.lintstagedrc']);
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
  expect(hooks.true).toEqual({ on: 'pre-commit', run: 'true' });
  await box.agenthooks(['install']);
  await box.commit();
  box.write('uncommitted', '');
  await box.git('push', '-q', '.', 'main:side');
  expect(box.takeLog()).toEqual(['husky', 'own', 'shared'].map((name) => `${name} ${box.root}`));
});
