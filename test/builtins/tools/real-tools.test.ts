// Each built-in tool, run for real in a project that has had a plain `install`.
import { existsSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { tools as table } from '../../../src/builtins/tools/table.ts';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';
import { findTool } from '../../support/tools.ts';

const npm = (name, from, files = {}) => ({
  packages: join(projectRoot, from, 'node_modules'),
  project: { 'package.json': `{ "type": "module", "devDependencies": { "${name}": "*" } }\n`, ...files },
});
const python = (settings, name = 'pyproject.toml') => ({
  project: { [name]: settings, 'first.py': '' },
  file: 'src/a b.py',
});
const biome = npm('@biomejs/biome', '.', { 'biome.json': '{ "files": { "includes": ["**", "!skipped"] } }\n' });
const rust = {
  project: { 'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n', 'src/lib.rs': '\n' },
  file: 'src/lib.rs',
};
const go = { project: { 'go.mod': 'module example.com/a\n\ngo 1.21\n' }, file: 'a.go' };

// A formatter turns `bad` into `good`, and any other tool refuses it. `skipped` is a path that the project's settings
// for the tool leave out.
const rows = {
  prettier: {
    ...npm('prettier', 'tools/peers', { '.prettierignore': 'skipped\n' }),
    file: 'src/[a] b.ts',
    bad: 'f( 1 )',
    good: 'f(1);\n',
    skipped: 'skipped/a.ts',
  },
  'biome-format': { ...biome, file: 'src/[a] b.ts', bad: 'f( 1 )', good: 'f(1);\n', skipped: 'skipped/a.ts' },
  biome: { ...biome, file: 'src/[a] b.ts', bad: 'debugger;\n', good: 'f(1);\n', skipped: 'skipped/a.ts' },
  eslint: {
    ...npm('eslint', 'tools/peers', {
      'eslint.config.js': "export default [{ ignores: ['skipped'] }, { rules: { 'no-debugger': 2 } }];\n",
    }),
    file: 'src/[a] b.js',
    bad: 'debugger;\n',
    good: 'f(1);\n',
    skipped: 'skipped/a.js',
  },
  tsc: {
    ...npm('typescript', 'tools/peers', {
      'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "types": [] }, "include": ["src"] }\n',
    }),
    file: 'src/a b.ts',
    bad: 'export const a: number = "";\n',
    good: 'export const a: number = 1;\n',
    skipped: 'skipped/a.ts',
  },
  rustfmt: { ...rust, bad: 'pub fn a( ){ }', good: 'pub fn a() {}\n' },
  clippy: { ...rust, bad: 'pub fn a(b: u8) -> bool {\n    b == b\n}\n', good: 'pub fn a() {}\n' },
  gofmt: { ...go, bad: 'package  a', good: 'package a\n', skipped: 'testdata/a.go' },
  'go-vet': {
    ...go,
    bad: 'package a\n\nfunc A(b int) int {\n\tb = b\n\treturn b\n}\n',
    good: 'package a\n',
    skipped: 'testdata/a.go',
  },
  isort: {
    ...python('[tool.isort]\nskip = ["skipped"]\n'),
    bad: 'import sys\nimport os\n',
    good: 'import os\nimport sys\n',
    skipped: 'skipped/a.py',
  },
  black: {
    ...python('[tool.black]\nextend-exclude = "skipped"\n'),
    bad: 'a=1',
    good: 'a = 1\n',
    skipped: 'skipped/a.py',
  },
  'ruff-format': {
    ...python('[tool.ruff]\nexclude = ["skipped"]\n'),
    bad: 'a=1',
    good: 'a = 1\n',
    skipped: 'skipped/a.py',
  },
  ruff: { ...python('[tool.ruff]\nexclude = ["skipped"]\n'), bad: 'a = b\n', good: 'a = 1\n', skipped: 'skipped/a.py' },
  flake8: {
    ...python('[flake8]\nexclude = skipped\n', '.flake8'),
    bad: 'a = b\n',
    good: 'a = 1\n',
    skipped: 'skipped/a.py',
  },
  mypy: {
    ...python('[tool.mypy]\nexclude = ["skipped"]\n'),
    file: 'src/b.py',
    bad: 'a: int = ""\n',
    good: 'a: int = 1\n',
    skipped: 'skipped/a.py',
  },
  shellcheck: {
    project: { '.shellcheckrc': 'disable=SC2034\n' },
    file: 'a b.sh',
    bad: '#!/bin/sh\necho $1\n',
    good: '#!/bin/sh\na=1\n',
  },
};

test('every tool has a row', () => expect(Object.keys(rows)).toEqual(Object.keys(table)));

for (const [name, { packages, project, file, bad, good, skipped }] of Object.entries(rows)) {
  const { program, role } = table[name];
  const installed = packages ? join(packages, '.bin', program) : findTool(program);

  test.runIf(installed && existsSync(installed))(name, async () => {
    const box = await createSandbox();
    if (packages) symlinkSync(packages, box.path('node_modules'));
    else box.env.PATH += `:${dirname(installed)}`;
    Object.assign(box.env, {
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
      GOTOOLCHAIN: 'local',
    });
    // Go would otherwise leave a process that writes into the home.
    if (file.endsWith('.go')) await box.run('go', ['telemetry', 'off']);
    for (const [path, text] of Object.entries({ '.gitignore': 'node_modules\ntarget\n', ...project }))
      box.write(path, text);
    await box.commitAll();
    await box.git('init', '-q', '--bare', '../remote');
    await box.git('remote', 'add', 'origin', '../remote');
    await box.git('push', '-q', 'origin', 'main');
    await box.agenthooks(['install'], { reject: true });
    const { use } = parse(box.read('agenthooks.yaml'));
    expect(use).toContain(name);
    box.env.AGENTHOOKS_SKIP = use.filter((other) => other !== name).join();

    const submit = async (files) => {
      for (const [path, text] of Object.entries(files)) box.write(path, text);
      await box.git('add', '-A');
      const commit = await box.run('git', ['commit', '-qm', 'Test'], { all: true });
      return role === 'projectCheck' ? box.run('git', ['push', '-q', 'origin', 'main'], { all: true }) : commit;
    };
    const expectRefused = async (text) => {
      const { exitCode, all } = await submit({ [file]: text });
      expect(exitCode, all).toBe(1);
      expect(all).toContain(`✗ ${name}`);
      expect(all).toContain(basename(file));
    };
    const isFormatter = role === 'formatter';
    if (!isFormatter) await expectRefused(bad);
    const { exitCode, all } = await submit({ [file]: isFormatter ? bad : good, ...(skipped && { [skipped]: bad }) });
    expect(exitCode, all).toBe(0);
    expect(all).toContain(`✓ ${name}`);
    expect(await box.git('status', '--porcelain')).toBe('');
    expect(box.read(file)).toBe(good);
    if (skipped) expect(box.read(skipped)).toBe(bad);
    // isort reads only the imports.
    if (isFormatter && name !== 'isort') await expectRefused('} (\n');
  });
}
