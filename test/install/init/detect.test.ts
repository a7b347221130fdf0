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
  const { hooks, config } = await detect({
    'package.json': {
      scripts: { test: 'vitest', typecheck: 'tsc --noEmit' },
      devDependencies: { prettier: '*', typescript: '*' },
    },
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
  expect(config).toContain('protect-hooks, prettier, eslint, tsc]');
  expect(hooks).toEqual({
    eslint: { dir: 'apps/web' },
    tsc: { dir: 'apps/web' },
    test: { on: 'pre-push', run: 'pnpm run test', env: { CI: 'true' } },
  });
});

test("Yarn's Plug'n'Play runs the tools, and a script that checks types its own way replaces tsc", async () => {
  const { hooks, config } = await detect({
    'package.json': { scripts: { typecheck: 'vue-tsc' }, devDependencies: { prettier: '*', typescript: '*' } },
    'yarn.lock': '',
    '.pnp.cjs': '',
    'tsconfig.json': {},
    ...onPath('yarn'),
  });
  expect(config).toContain('protect-hooks, prettier]');
  expect(hooks.prettier.run).toMatch(/^yarn run prettier --write /);
  expect(hooks.types.run).toBe('yarn run typecheck');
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
  expect(notes.join()).toMatch(/prettier.*rustfmt.*clippy.*node_modules/);
  expect(config).toContain('  # Needs prettier, which was not installed. Once it is, add prettier to "use".\n');
  await box.agenthooks(['install']);
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
});

test('Python tools count when the project names them, and come from its environment', async () => {
  const { box, hooks, config } = await detect({
    'a.py': '',
    'pyproject.toml': '[project]\ndescription = "black holes"\ndependencies = ["mypy>=1"]\n[tool.ruff.lint]\n',
    ...bins('.venv/bin', 'ruff', 'black'),
    'api/setup.cfg': '[flake8]\n',
    'api/b.py': '',
    ...bins('api/.venv/bin', 'flake8'),
    ...onPath('mypy'),
  });
  expect(config).toContain('protect-hooks, ruff-format, ruff, flake8, mypy]');
  expect(hooks).toEqual({ flake8: { dir: 'api' } });
  await box.agenthooks(['install']);
  box.takeLog();
  await box.commit();
  expect(box.takeLog()).toEqual([
    'flake8 b.py',
    'ruff check --force-exclude --no-cache a.py api/b.py',
    'ruff format --force-exclude a.py api/b.py',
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
    'go-vet': { dir: ['.', 'tools'] },
  });
});
