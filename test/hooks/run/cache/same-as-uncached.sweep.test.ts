// Two equal projects get the same changes. One has the cache, and the other runs its real tool every time.
import { rmSync } from 'node:fs';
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

// A change gives files new text, or a function of the old, or with `null` none. Each alters what the tool does, but for
// the lockfile's. `$NAME` is a variable.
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
const extra = await import("./extra.local.mjs").catch(() => ({}));
const read = JSON.parse(fs.readFileSync("lib/style.txt", "utf8"));
export default { ...style, ...shared, ...extra.default, ...read, ...(process.env.TABS && { useTabs: true }) };
`,
    'lib/style.txt': '{}',
    'style.local.mjs': 'export default {};',
    'node_modules/shared-style/index.js': 'module.exports = {};',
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
    'tsconfig.json': json({ extends: 'base/tsconfig.json', include: ['src'], compilerOptions: { lib: ['es5'] } }),
    'node_modules/base/tsconfig.json': json({ compilerOptions: { strict: false, skipLibCheck: true } }),
    'node_modules/typed/index.d.ts': 'export const typed: number;\n',
  },
  changes: [
    { 'src/b.ts': 'export const b = "1";\n' },
    { 'src/b.ts': null },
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
    'biome.json': json({ extends: ['./base.local.json'] }),
    'base.local.json': json({}),
  },
  changes: [
    { 'src/a.js': 'debugger;\n' },
    { 'base.local.json': json({ linter: { rules: { suspicious: { noConsole: 'error' } } } }) },
  ],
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
    'ruff.toml': 'extend = "../base.toml"\nlint.extend-select = ["I"]\n',
    '../base.toml': '',
  },
  changes: [{ '../base.toml': 'lint.select = ["T"]\n' }, { 'alpha.py': '', '.git/info/exclude': 'alpha.py\n' }],
};

// Every file stays staged over an empty commit, so that each of these gives the tool all of them.
const events = {
  run: (box, env) => box.agenthooks(['run', 'pre-commit', '--all-files'], { env }),
  commit: (box, env) => box.run('git', ['commit', '-qm', 'Try'], { env }),
  'commit -a': (box, env) => box.run('git', ['commit', '-aqm', 'Try'], { env }),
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
    const isVariable = name.startsWith('$');
    undo[name] = !isVariable && box.exists(name) ? box.read(name) : null;
    if (isVariable) box.env[name.slice(1)] = next ?? '';
    else if (next === null) rmSync(box.path(name));
    else box.write(name, typeof next === 'function' ? next(undo[name]) : next);
  }
  return undo;
}

async function observe(box, event, env) {
  await box.git('add', '-A');
  const { exitCode } = await events[event](box, env);
  await box.git('reset', '-q', '--soft', 'empty');
  // The files in the index, and how the worktree differs from them.
  return { exitCode, staged: await box.git('diff', '--cached'), unstaged: await box.git('diff') };
}

const subjects = [
  ['Prettier', prettier, peers],
  ['ESLint', eslint, peers],
  ['TypeScript 7', tsc, ownPackages],
  ...sweep({
    whole: [
      ['TypeScript 5', tsc, peers],
      ['Biome', biome, ownPackages],
      ...(findTool('black') && findTool('ruff')
        ? [
            ['Black', black, peers],
            ['Ruff', ruff, peers],
          ]
        : []),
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
      const box = await createToolProject([use], files, { from, hooks: { [use]: { on: 'pre-commit' } } });
      await box.git('-c', 'core.hooksPath=/dev/null', 'commit', '-q', '--allow-empty', '-m', 'Empty');
      await box.git('tag', 'empty');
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
      await plain.git('add', '-A');
      const unformatted = await plain.git('diff', '--cached');
      const changed = await compare(there, `after a change to ${names}`);
      const hasEffect = changed.exitCode !== 0 || changed.staged !== unformatted || changed.unstaged !== '';
      if (!names.includes('package-lock.json')) expect(hasEffect, `the effect of ${names}`).toBe(true);
      for (const [side, box] of boxes.entries()) apply(box, undoings[side]);
      usual = await compare(back, `after ${names} is back`);
    }
  });
  await fc.assert(property, { seed: 19, numRuns: 1, endOnFailure: true });
});
