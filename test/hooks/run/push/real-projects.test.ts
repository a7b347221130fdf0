import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { snapshot } from '../../../support/git.ts';
import { tools } from '../../../support/tools.ts';
import { createPushable, passed, refused } from './support.ts';

const python = '/usr/bin/python3';
const hasPython = !(await execa(python, ['-c', 'import setuptools, wheel, pip, venv'], { reject: false })).failed;

/** Pushes a broken commit under its uncommitted fix, then a good one under an uncommitted break. */
async function expectCommitsJudged(repo, file, render, options = {}) {
  await repo.diverge(file, render(41), render(42));
  expect(await repo.pushUntouched([], options)).toMatchObject(refused(/got 41.*scratch checkout without/s));
  await repo.diverge(file, render(42), render(41));
  const result = await repo.pushUntouched([], options);
  expect(result, result.all).toMatchObject({ ...passed, all: expect.not.stringContaining('judged') });
}

const json = JSON.stringify;

/** `app` is tested by an installed runner, which itself loads the workspace's `lib` from its build output. */
async function createMonorepo(run, version, files) {
  const repo = await createPushable(
    { test: { on: 'pre-push', run } },
    {
      '.gitignore': 'node_modules\ndist\n',
      'packages/lib/package.json': json({
        name: '@acme/lib',
        version: '1.0.0',
        main: 'dist/index.js',
        scripts: { build: 'mkdir -p dist && cp index.js dist' },
      }),
      'packages/lib/index.js': 'module.exports = 0;',
      'packages/app/package.json': json({
        name: 'app',
        scripts: { test: 'runner && node test.js' },
        dependencies: { '@acme/lib': version, runner: 'file:../../runner.tgz' },
      }),
      'packages/app/test.js': "require('node:assert').equal(require('@acme/lib'), 42);",
      ...files,
    },
  );
  repo.write(repo.note('package/package.json'), json({ name: 'runner', version: '1.0.0', bin: 'cli.js' }));
  repo.write(
    repo.note('package/cli.js'),
    "#!/usr/bin/env node\nconst got = require('@acme/lib');\nif (got !== 42) throw 'got ' + got;",
    0o755,
  );
  await repo.run('tar', ['-czf', 'runner.tgz', '-C', repo.base, 'package'], { reject: true });
  return repo;
}

test.runIf(tools.pnpm)('a pnpm monorepo', async () => {
  const repo = await createMonorepo('pnpm -r build && pnpm -r test', 'workspace:*', {
    'package.json': json({ private: true }),
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
  });
  repo.write(repo.note('bin/pnpm'), `#!/bin/sh\nexec node '${tools.pnpm}' "$@"`, 0o755);
  repo.env.PATH += `:${repo.note('bin')}`;
  await repo.run('sh', ['-c', 'pnpm install --offline && pnpm -r build'], { reject: true });
  await repo.commitAll();
  await expectCommitsJudged(repo, 'packages/lib/index.js', (answer) => `module.exports = ${answer};`);
  expect(repo.read('packages/lib/dist/index.js')).toBe('module.exports = 0;');
});

test('npm workspaces', async () => {
  const repo = await createMonorepo('npm run build -w @acme/lib && npm test -w app', '*', {
    'package.json': json({ private: true, workspaces: ['packages/*'] }),
  });
  repo.env.PATH += `:${process.env.PATH}`;
  await repo.run('sh', ['-c', 'npm install --offline --no-audit && npm run build -w @acme/lib'], { reject: true });
  await repo.commitAll();
  await expectCommitsJudged(repo, 'packages/lib/index.js', (answer) => `module.exports = ${answer};`);
  expect(repo.read('packages/lib/dist/index.js')).toBe('module.exports = 0;');
});

// In a `lib` layout setuptools writes a path into a .pth file, and in a flat one a module that finds the package.
test.runIf(hasPython).each([
  ['lib', '.venv', '.venv/bin/check'],
  ['.', '.venv', '. .venv/bin/activate && cd src && python -c "import calc; calc.main()"'],
  ['lib', 'env', 'check'],
  ['lib', '../outside', 'check'],
  ['.', '../outside', 'check'],
  ['lib', 'the home', 'python3 -c "import calc; calc.main()"'],
])('a Python project in %s, installed as editable in %s, with `%s`', async (folder, environment, run) => {
  const source = join(folder, 'calc/__init__.py');
  const render = (answer) => `ANSWER = ${answer}\ndef main():\n    assert ANSWER == 42, f"got {ANSWER}"\n`;
  const layout = folder === '.' ? 'packages = ["calc"]' : `package-dir = {"" = "${folder}"}`;
  const repo = await createPushable(
    { test: { on: 'pre-push', run } },
    {
      '.gitignore': '.venv\n/env\n*.egg-info\n__pycache__\n',
      'pyproject.toml': `[project]\nname = "calc"\nversion = "1"\nscripts = {check = "calc:main"}\n[tool.setuptools]\n${layout}\n`,
      [source]: render(0),
    },
  );
  const bin = repo.path(join(environment, 'bin'));
  const install = ['-m', 'pip', 'install', '--no-index', '--no-build-isolation', '-e', '.'];
  if (environment === 'the home') {
    await repo.run(python, [...install, '--user'], { reject: true, env: { PIP_BREAK_SYSTEM_PACKAGES: '1' } });
  } else {
    await repo.run(python, ['-m', 'venv', '--without-pip', '--system-site-packages', environment], { reject: true });
    await repo.run(join(bin, 'python'), install, { reject: true });
  }
  const active = { VIRTUAL_ENV: dirname(bin), PATH: `${bin}:${repo.env.PATH}` };
  await expectCommitsJudged(repo, source, render, { env: run === 'check' ? active : {} });
});

test.runIf(hasPython).each([
  ['pyproject.toml', 'python -c "import calc"'],
  ['setup.py', '"$OUT/outside/bin/check"'],
])(
  'a Python package in a subfolder with a %s, in an environment that is not active, with `%s`',
  async (manifest, run) => {
    const render = (answer) => `assert ${answer} == 42, "got ${answer}"\ndef main(): pass\n`;
    const manifests = {
      'pyproject.toml': '[project]\nname = "calc"\nversion = "1"\n[tool.setuptools]\npackages = ["calc"]\n',
      'setup.py': `import setuptools
setuptools.setup(name="calc", packages=["calc"], entry_points={"console_scripts": ["check=calc:main"]})`,
    };
    const repo = await createPushable(
      { test: { on: 'pre-push', run } },
      {
        '.gitignore': '*.egg-info\n__pycache__\n',
        [`server/${manifest}`]: manifests[manifest],
        'server/calc/__init__.py': render(42),
      },
    );
    const bin = repo.note('outside/bin');
    await repo.run(python, ['-m', 'venv', '--without-pip', '--system-site-packages', dirname(bin)], { reject: true });
    const install = ['-m', 'pip', 'install', '--no-index', '--no-build-isolation', '-e', 'server'];
    await repo.run(join(bin, 'python'), install, { reject: true });
    repo.write(repo.note('own/sitecustomize.py'), 'import os; open(os.environ["OUT"] + "/customized", "w")');
    const env = { PYTHONPATH: repo.note('own'), ...(run.startsWith('python') && { PATH: `${bin}:${repo.env.PATH}` }) };
    await expectCommitsJudged(repo, 'server/calc/__init__.py', render, { env });
    expect(repo.exists(repo.note('customized'))).toBe(true);

    await repo.diverge('server/calc/__init__.py', render(42));
    await repo.git('rm', '-rq', '--cached', 'server/calc');
    await repo.diverge('src/a.txt', 'without the package');
    expect(await repo.push([], { env })).toMatchObject(refused(/calc.*scratch checkout without/s));
  },
);

test.runIf(tools.cargo)('Cargo compiles only what changed, and a program does not outlive its source', async () => {
  const repo = await createPushable(
    { test: { on: 'pre-push', run: 'cargo build --offline 2> "$OUT/seen" && target/debug/tool' } },
    {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': '',
      'src/bin/tool.rs': 'fn main() {}',
    },
  );
  repo.env.PATH += `:${dirname(tools.cargo)}`;
  repo.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
  for (const isFirst of [true, false]) {
    await repo.diverge('src/a.txt', `${isFirst}`, 'uncommitted');
    expect(await repo.push()).toMatchObject(passed);
    expect(repo.readNote('seen').includes('Compiling')).toBe(isFirst);
  }
  await repo.git('rm', '-q', 'src/bin/tool.rs');
  await repo.diverge('src/a.txt', 'without the tool', 'uncommitted');
  expect(await repo.push()).toMatchObject(refused(/target\/debug\/tool.*scratch checkout/s));
});

test.runIf(tools.cargo).each([false, true])('a Cargo crate (with CARGO_TARGET_DIR: %s)', async (isShared) => {
  const render = (answer) =>
    `#[test]\nfn answers() { let got = helper::same(${answer}); assert!(got == 42, "got {}", got); }\n`;
  const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const repo = await createPushable(
    { test: { on: 'pre-push', run: 'cargo test --offline --lib' } },
    {
      '.gitignore': 'target\n',
      'Cargo.toml': `${manifest('calc')}[dependencies]\nhelper = { path = "../helper" }\n`,
      'src/lib.rs': render(42),
      '../helper/Cargo.toml': manifest('helper'),
      '../helper/src/lib.rs': 'pub fn same(value: u8) -> u8 { value }\n',
    },
  );
  const target = isShared ? repo.note('target') : repo.path('target');
  repo.env.PATH += `:${dirname(tools.cargo)}`;
  repo.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
  if (isShared) repo.env.CARGO_TARGET_DIR = target;
  await repo.run('cargo', ['build', '--offline'], { reject: true });
  await repo.commitAll();
  const built = snapshot(target);
  await expectCommitsJudged(repo, 'src/lib.rs', render);
  expect(snapshot(target)).toEqual(built);
});
