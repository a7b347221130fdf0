// Two equal projects get the same changes. One has the cache, and the other runs its real tool every time.
import { chmodSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sweep } from '../../../support/sweep.ts';
import { findTool } from '../../../support/tools.ts';
import { createToolProject, hasTools, ownPackages, peers } from './support.ts';

const json = (value) => `${JSON.stringify(value)}\n`;
const failing = (text) => `${text.replace(/^(#!.*\n)?/, '$1process.exit(3);\n')}`;
const noVariables = "{ 'no-var': 2 }";
const variableRule =
  "{ create: (context) => ({ VariableDeclaration: (node) => context.report({ node, message: 'No.' }) }) }";

// A change gives a path new text, a function of the old, a link's `target`, a `mode`, a `folder`, or with `null` nothing. Each
// alters what the tool does, but for the lockfile's. `$NAME` is a variable, and `~` the home.
const prettier = {
  use: 'prettier',
  files: {
    'src/a.js': 'if (a) {\n  b("c");\n}\n',
    'src/deep/b.js': 'if (d) {\n  e("f");\n}\n',
    'lib/c.js': 'if (g) {\n  h("i");\n}\n',
    'src/skipped.js': 'j( 1 )\n',
    '.prettierignore': 'skipped.js\n',
    '.prettierrc.json': json({}),
    'package-lock.json': json({}),
    'lib/prettier.config.mjs': `import fs from "node:fs";
import style from "../style.local.mjs";
import shared from "shared-style";
import linked from "@own/style/index.js";
const extra = await import("./extra.local.mjs").catch(() => ({}));
const read = JSON.parse(fs.readFileSync("lib/style.txt", "utf8"));
export default { ...style, ...shared, ...linked, ...extra.default, ...read, ...(process.env.TABS && { useTabs: true }) };
`,
    'lib/style.txt': '{}',
    'style.local.mjs': 'export default {};',
    'node_modules/shared-style/index.js': 'module.exports = {};',
    'packages/plain/index.js': 'module.exports = {};\n',
    'packages/tabs/index.js': 'module.exports = { useTabs: true };\n',
    'node_modules/@own/style': { target: '../../packages/plain' },
    'src/link.js': { target: 'skipped.js' },
    'app/d.js': 'if (k) {\n  l("m");\n}\n',
    'app/prettier.config.cjs': `const optional = (name) => {
  try {
    return require(__dirname + name);
  } catch {}
};
module.exports = optional("/own.local") ?? {};
`,
  },
  changes: [
    { 'src/a.js': 'if(a){b( 1 )}\n' },
    { 'src/a.js': 'if (\n' },
    { '.prettierrc.json': json({ semi: false }) },
    { 'src/deep/.prettierrc': json({ singleQuote: true }) },
    { '.editorconfig': '[*]\nindent_size = 8\n' },
    { '.prettierignore': '' },
    { 'lib/style.txt': json({ tabWidth: 3 }) },
    { 'style.local.mjs': 'export default { semi: false };' },
    { 'lib/extra.local.mjs': 'export default { singleQuote: true };' },
    { 'node_modules/shared-style/index.js': 'module.exports = { tabWidth: 5 };' },
    { 'node_modules/prettier/index.mjs': failing },
    { 'package-lock.json': json({ lockfileVersion: 3 }) },
    { $TABS: '1' },
    { 'src/package.json': json({ prettier: { semi: false } }) },
    { 'app/own.local.js': 'exports.semi = false;' },
    { 'packages/plain/index.js': 'module.exports = { semi: false };\n' },
    { 'node_modules/@own/style': { target: '../../packages/tabs' } },
    { 'src/link.js': 'j( 1 )\n' },
  ],
};

const eslint = {
  use: 'eslint',
  files: {
    'src/a.js': 'var a;\n',
    'src/deep/b.js': 'var b;\n',
    'src/skipped.js': 'debugger;\n',
    'package-lock.json': json({}),
    'eslint.config.mjs': `import fs from 'node:fs';
import own from 'eslint-plugin-own';
import tracked from './rules.mjs';
import local from './rules.local.mjs';
const read = JSON.parse(fs.readFileSync('generated/rules.json', 'utf8'));
const rules = { 'no-debugger': 2, 'own/rule': 2, ...tracked, ...local, ...read, ...(process.env.STRICT && ${noVariables}) };
export default [{ ignores: [fs.readFileSync('ignores', 'utf8')] }, { plugins: { own }, rules }];
`,
    ignores: '**/skipped.js',
    'rules.mjs': 'export default {};',
    'rules.local.mjs': 'export default {};',
    'generated/rules.json': '{}',
    'node_modules/eslint-plugin-own/index.js': 'exports.rules = { rule: { create: () => ({}) } };',
  },
  changes: [
    { 'src/a.js': 'debugger;\n' },
    { 'eslint.config.mjs': `export default [{ rules: ${noVariables} }];` },
    { 'src/deep/eslint.config.mjs': `export default [{ rules: ${noVariables} }];` },
    { ignores: 'nothing' },
    { 'rules.mjs': `export default ${noVariables};` },
    { 'rules.local.mjs': `export default ${noVariables};` },
    { 'generated/rules.json': json({ 'no-var': 2 }) },
    { 'generated/rules.json': null },
    { 'node_modules/eslint-plugin-own/index.js': `exports.rules = { rule: ${variableRule} };` },
    { 'node_modules/eslint/lib/rules/no-debugger.js': `module.exports = ${variableRule};` },
    { 'package-lock.json': json({ lockfileVersion: 3 }) },
    { $STRICT: '1' },
  ],
};

const tsc = {
  use: 'tsc',
  files: {
    'src/a.ts': `import { b } from './b';
import { made } from './generated/made';
import { typed } from 'typed';
export const a: number = b + made + typed;
export function loose(value) {}
`,
    'src/b.ts': 'export const b = 1;\n',
    'src/generated/made.ts': 'export const made = 1;\n',
    'package-lock.json': json({}),
    'tsconfig.json': json({
      extends: 'base/tsconfig.json',
      include: ['src', '../shared'],
      compilerOptions: { lib: ['es5'] },
    }),
    '../shared/old.ts': 'export {};\n',
    'node_modules/base/tsconfig.json': json({ compilerOptions: { strict: false, skipLibCheck: true } }),
    'node_modules/typed/index.d.ts': 'export const typed: number;\n',
  },
  changes: [
    { 'src/b.ts': 'export const b = "1";\n' },
    { 'src/b.ts': null },
    { '../shared/new.ts': 'export const wrong: string = 1;\n' },
    { 'src/generated/made.ts': 'export const made = "1";\n' },
    { 'src/generated/new.ts': 'export const wrong: string = 1;\n' },
    { 'src/new.local.ts': 'export const wrong: string = 1;\n' },
    { 'tsconfig.json': json({ include: ['src'], compilerOptions: { lib: ['es5'], strict: true } }) },
    { 'node_modules/base/tsconfig.json': json({ compilerOptions: { strict: true, skipLibCheck: true } }) },
    { 'node_modules/typed/index.d.ts': 'export const typed: string;\n' },
    { 'node_modules/typescript/lib/tsc.js': failing },
    { 'package-lock.json': json({ lockfileVersion: 3 }) },
  ],
};

const biome = {
  use: 'biome',
  files: {
    'src/a.js': 'export const a = console.log(1);\n',
    'src/skipped.js': 'debugger;\n',
    '.git/info/exclude': 'skipped.js\n',
    'biome.json': json({
      extends: ['./base.local.json'],
      vcs: { enabled: true, clientKind: 'git', useIgnoreFile: true },
    }),
    'base.local.json': json({}),
  },
  changes: [
    { 'src/a.js': 'debugger;\n' },
    { '.git/info/exclude': '' },
    { 'base.local.json': json({ linter: { rules: { suspicious: { noConsole: 'error' } } } }) },
  ],
};

const biomeFormat = (settings, change) => ({
  use: 'biome-format',
  files: { 'src/a.js': 'import a from "a";\nif (a) {\n\ta(1);\n}\n', [settings]: '{}\n' },
  changes: [change],
});
const [userBiome, spaces] = ['~/.config/biome/biome.json', json({ formatter: { indentStyle: 'space' } })];

const rustfmt = {
  use: 'rustfmt',
  files: {
    'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n[dependencies]\nb.path = "../b"\n',
    'rustfmt.toml': 'newline_style = "Unix"\n',
    '.gitattributes': '*.rs text\n',
    '.git/info/exclude': 'Cargo.lock\n',
    'src/a.rs': 'pub fn a() {\n    a();\n}\n',
    'src/lib.rs': 'mod a;\n',
    '../b/Cargo.toml': '[package]\nname = "b"\nversion = "0.1.0"\n',
    '../b/src/lib.rs': 'pub fn b() {}\n',
  },
  changes: [
    { 'src/lib.rs': 'mod a;\r\n' },
    { 'rustfmt.toml': 'hard_tabs = true\n' },
    { '../b/src/lib.rs': 'pub fn {\n' },
    { '../b/rustfmt.toml': '[' },
  ],
};

const isort = {
  use: 'isort',
  files: { 'src/a.py': 'import alpha\nimport beta\n' },
  changes: [{ alpha: { folder: true } }, { '.editorconfig': '[*.py]\nknown_first_party = alpha\n' }],
};

const flake8 = {
  use: 'flake8',
  files: { 'src/a.py': 'import os\n', 'tox.ini': '[flake8]\nignore = F401\n' },
  changes: [{ 'tox.ini': null }, { 'setup.cfg': '[flake8]\nselect = F401\n' }],
};

const black = {
  use: 'black',
  files: { 'src/a.py': 'call(first_argument, second_argument)\n', 'pyproject.toml': '' },
  changes: [{ 'src/pyproject.toml': '[tool.black]\nline-length = 20\n' }, { 'src/a.py': 'call( 1 )\n' }],
};

const ruff = {
  use: 'ruff',
  files: {
    'src/a.py': 'import alpha\nimport beta\n\nprint(alpha, beta)\n',
    'ruff.toml': 'extend = "../base.toml"\nlint.extend-select = ["I", "EXE"]\n',
    '../base.toml': '',
  },
  changes: [
    { '../base.toml': 'lint.select = ["T"]\n' },
    { 'alpha.py': '', '.git/info/exclude': 'alpha.py\n' },
    { alpha: { folder: true } },
    { 'src/a.py': { mode: 0o755 } },
  ],
};

// Every file stays staged over an empty commit, so that each of these gives the tool all of them.
const events = {
  run: (box, env) => box.agenthooks(['run', 'pre-commit', '--all-files'], { env }),
  commit: (box, env) => box.run('git', ['commit', '-qm', 'Try'], { env }),
  'commit -a': (box, env) => box.run('git', ['commit', '-aqm', 'Try'], { env }),
  'commit <path>': (box, env) => box.run('git', ['commit', '-qm', 'Try', '.'], { env }),
  'partial commit': async (box, env) => {
    const [source] = (await box.git('ls-files', 'src/a.*')).split('\n');
    const note = 'Not staged.\n';
    box.write(source, `${box.read(source)}\n\n\n\n${note}`);
    const result = await box.run('git', ['commit', '-qm', 'Try'], { env });
    expect(box.read(source)).toContain(note);
    await box.git('checkout', '--', source);
    return result;
  },
};

/** Returns the change that takes it back. */
function apply(box, change) {
  const undo = {};
  for (const [name, next] of Object.entries(change)) {
    if (name.startsWith('$')) {
      undo[name] = null;
      if (next) box.env[name.slice(1)] = next;
      else delete box.env[name.slice(1)];
      continue;
    }
    const path = box.path(name.replace(/^~/, box.home));
    undo[name] = next?.mode ? { mode: lstatSync(path).mode } : describe(box, path);
    if (next === null || undo[name]?.target) rmSync(path, { recursive: true });
    mkdirSync(next?.folder ? path : dirname(path), { recursive: true });
    if (next?.target) {
      rmSync(path, { force: true });
      symlinkSync(next.target, path);
    } else if (next?.mode) chmodSync(path, next.mode);
    else if (next !== null && !next.folder) box.write(path, typeof next === 'function' ? next(undo[name]) : next);
  }
  return undo;
}

function describe(box, path) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return { target: readlinkSync(path) };
  return stats?.isFile() ? box.read(path) : null;
}

/** The bytes on the disk, of which git's filters would hide some. */
function readSources(box) {
  const names = ['src', 'lib', 'app'].flatMap((folder) =>
    box.exists(folder) ? readdirSync(box.path(folder), { recursive: true }).map((name) => join(folder, name)) : [],
  );
  return Object.fromEntries(names.map((name) => [name, describe(box, box.path(name))]));
}

async function observe(box, event, env) {
  await box.git('add', '-A');
  const { exitCode } = await events[event](box, env);
  await box.git('reset', '-q', '--soft', 'empty');
  return {
    exitCode,
    staged: await box.git('diff', '--cached'),
    unstaged: await box.git('diff'),
    sources: readSources(box),
  };
}

const subjects = [
  ['Prettier', prettier, peers],
  ['ESLint', eslint, peers],
  ['TypeScript 7', tsc, ownPackages],
  ...sweep({
    whole: [
      ['TypeScript 5', tsc, peers],
      ['Biome', biome, ownPackages],
      ["Biome's formatter with a user's settings", biomeFormat(userBiome, { [userBiome]: spaces }), ownPackages],
      [
        "Biome's formatter in a package",
        biomeFormat('biome.json', { 'package.json': '{ "type": "commonjs" }\n' }),
        ownPackages,
      ],
      ...[black, ruff, isort, flake8, rustfmt]
        .filter(({ use }) => findTool(use))
        .map((each) => [each.use, each, peers]),
    ],
    quick: [],
  }),
];

test.runIf(hasTools).each(subjects)('%s gives the same with and without the cache', async (_, subject, from) => {
  const { use, files, changes } = subject;
  const count = sweep({ whole: changes.length, quick: 2 });
  const event = fc.constantFrom(...Object.keys(events));
  const steps = fc.tuple(
    fc.shuffledSubarray(changes, { minLength: count, maxLength: count }),
    fc.array(fc.tuple(event, event), { minLength: count, maxLength: count }),
  );
  const property = fc.asyncProperty(steps, async ([order, eventPairs]) => {
    const boxes = [];
    for (const _side of [0, 1]) {
      const box = await createToolProject([use], {}, { from, hooks: { [use]: { on: 'pre-commit' } } });
      apply(box, files);
      if (use === 'rustfmt') {
        box.env.PATH += `:${dirname(findTool('cargo'))}`;
        box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
        rmSync(box.path('node_modules/.bin/rustfmt'));
      }
      await box.git('-c', 'core.hooksPath=/dev/null', 'commit', '-q', '--allow-empty', '-m', 'Empty');
      await box.git('tag', 'empty');
      // So that a tool is also given files that it is told to ignore.
      if (box.exists('src/skipped.js')) await box.git('add', '-f', 'src/skipped.js');
      boxes.push(box);
    }
    const [cached, plain] = boxes;
    const compare = async (name, label) => {
      const [seen, expected] = await Promise.all([
        observe(cached, name, {}),
        observe(plain, name, { AGENTHOOKS_CACHE: '0' }),
      ]);
      expect(seen, `${name} ${label}`).toEqual(expected);
      return expected;
    };
    // A change proves something only if it meets a cached pass.
    const settle = async () => {
      for (let tries = 0; tries < 3; tries++) {
        await observe(cached, 'commit', {});
        if ((await cached.readHooks())[use].status === 'cached') return;
      }
      expect.fail('it is never answered from the cache');
    };
    let usual = await compare('commit', 'at first');
    for (const [index, change] of order.entries()) {
      const [names, [there, back]] = [Object.keys(change), eventPairs[index]];
      expect(usual.exitCode).toBe(0);
      await settle();
      const undoings = boxes.map((box) => apply(box, change));
      const unformatted = json(readSources(plain));
      const changed = await compare(there, `after a change to ${names}`);
      const hasEffect = changed.exitCode !== 0 || json(changed.sources) !== unformatted;
      if (!names.includes('package-lock.json')) expect(hasEffect, `the effect of ${names}`).toBe(true);
      for (const [side, box] of boxes.entries()) apply(box, undoings[side]);
      usual = await compare(back, `after ${names} is back`);
    }
  });
  await fc.assert(property, { seed: 19, numRuns: 1, endOnFailure: true });
});
