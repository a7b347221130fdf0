import { expect, test } from 'vitest';
import { createProject, logger } from './support.ts';

const bins = (directory, ...names) => Object.fromEntries(names.map((name) => [`${directory}/${name}`, logger]));
const onPath = (...names) => bins('../../bin', ...names);

async function detect(files) {
  const box = await createProject({ '.gitignore': 'node_modules\n.venv\n', ...files });
  box.env.PATH = `${box.base}/bin:${box.env.PATH}`;
  return { box, ...(await box.init()) };
}

test("agents are found by the project's files and by a login in the home directory", async () => {
  const { providers } = await detect({ 'CLAUDE.md': '', '../../home/.codex/auth.json': '' });
  expect(providers).toEqual(expect.arrayContaining(['claude', 'codex']));
});

test('a workspace runs each tool where it is configured, and scripts through its package manager', async () => {
  const { hooks } = await detect({
    'package.json': { scripts: { test: 'vitest' }, devDependencies: { prettier: '*', typescript: '*' } },
    'pnpm-lock.yaml': '',
    'tsconfig.json': {},
    'apps/web/package.json': { devDependencies: { eslint: '*' } },
    'apps/web/eslint.config.js': '',
    'apps/web/tsconfig.json': {},
    'test/fixtures/a/package.json': {},
    'test/fixtures/a/tsconfig.json': {},
    ...bins('node_modules/.bin', 'prettier', 'tsc'),
    ...bins('apps/web/node_modules/.bin', 'eslint'),
    ...onPath('pnpm'),
  });
  expect(hooks).toMatchObject({
    prettier: { on: ['post-edit', 'pre-commit'], fix: true, exclude: ['pnpm-lock.yaml', 'agenthooks.yaml'] },
    eslint: { dir: 'apps/web', run: 'eslint {files}' },
    types: { dir: 'apps/web', run: 'tsc --noEmit' },
    test: { on: 'pre-push', run: 'pnpm run test' },
  });
});

test('a tool that would not run is commented out, and does not block the first commit', async () => {
  const { box, hooks, notes, config } = await detect({
    'package.json': { scripts: { test: 'jest' }, devDependencies: { prettier: '*', eslint: '*' } },
    'a.js': '',
    'Cargo.toml': '',
    'a.rs': '',
    '../../bin/cargo': '#!/bin/sh\nexit 1\n',
  });
  expect(hooks).toBeNull();
  expect(notes.join()).toMatch(/prettier.*node_modules.*rustfmt.*cargo/);
  expect(config).toContain('  #   run: prettier --write {files}\n');
  await box.agenthooks(['install']);
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
});

test('Python tools count when the project names them, and come from its environment', async () => {
  const { hooks } = await detect({
    'a.py': '',
    'pyproject.toml': '[project]\ndescription = "black holes"\ndependencies = ["mypy>=1"]\n[tool.ruff.lint]\n',
    ...bins('.venv/bin', 'ruff', 'black'),
    ...onPath('mypy'),
  });
  expect(Object.values(hooks).flatMap(({ run }) => run ?? [])).toEqual([
    '.venv/bin/ruff format --force-exclude {files}',
    '.venv/bin/ruff check --force-exclude {files}',
    'mypy {files}',
  ]);
});

test('each Go module is vetted, and an event that already has a hook is left to it', async () => {
  const { hooks } = await detect({
    'go.mod': '',
    'tools/go.mod': '',
    '.git/hooks/pre-commit': logger,
    ...onPath('go'),
  });
  expect(hooks).toMatchObject({
    gofmt: { on: 'post-edit' },
    'go-vet': { on: ['stop', 'pre-push'], dir: ['.', 'tools'] },
  });
});
