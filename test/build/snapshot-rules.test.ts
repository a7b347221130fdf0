import { expect, test } from 'vitest';
import { bundleSnapshot } from '../../scripts/build/snapshot.ts';
import { checkSnapshot, snapshotRules } from '../../scripts/build/snapshot-rules.ts';
import { createProject } from './project.ts';

/** Checks a snapshot whose main function is `step` of src/hooks/step.ts. */
async function check(step: string, files: Record<string, string> = {}, rules = snapshotRules): Promise<void> {
  const project = createProject({
    'src/entry.ts':
      "import { step } from './hooks/step.ts';\nprocess.getBuiltinModule('node:v8').startupSnapshot.setDeserializeMainFunction(step);\n",
    'src/hooks/step.ts': step,
    'node_modules/large/index.js': "export { work } from 'inner';",
    'node_modules/inner/index.js': 'export const work = () => console.log(1);',
    ...files,
  });
  checkSnapshot(await bundleSnapshot(project), rules);
}

test.for([
  ["import { spawn } from 'node:child_process';\nexport const step = () => spawn('a');", 'node:child_process'],
  ["import net from 'net';\nexport const step = () => net.connect(1);", 'node:net'],
  ["import { rm } from 'node:fs/promises';\nexport const step = () => rm('a');", 'node:fs/promises'],
  ["import { promises } from 'node:fs';\nexport const step = () => promises.rm('a');", 'node:fs/promises'],
  ["const { connect } = process.getBuiltinModule('node:net');\nexport const step = () => connect(1);", 'node:net'],
  [
    "const tools = {\n  run: () => 1,\n  child: process.getBuiltinModule('node:child_process'),\n};\nexport const step = () => tools;",
    'node:child_process',
  ],
  [
    "const load = (name) => process.getBuiltinModule(name);\nconst net = load('net');\nexport const step = () => net;",
    'node:net',
  ],
  [
    "let net;\nPromise.resolve().then(() => { net = process.getBuiltinModule('node:net'); });\nexport const step = () => net;",
    'node:net',
  ],
  ["const v8 = process.getBuiltinModule('node:v8');\nexport const step = () => v8;", 'node:v8'],
] as const)('a built-in module that would pass the fence is refused: %s', async ([step, name]) => {
  await expect(check(step)).rejects.toThrow(`src/hooks/step.ts imports ${name}.`);
});

test('listed built-in modules pass, and so does one that a function asks for', async () => {
  await check(`import { statSync } from 'node:fs';
import { join } from 'node:path';
export const step = () => statSync(join(process.getBuiltinModule('node:os').homedir(), 'a'));`);
});

test('a package is refused by name, with its importer', async () => {
  const step = "import { work } from 'inner';\nexport const step = () => work();";
  await expect(check(step)).rejects.toThrow('src/hooks/step.ts imports the package inner.');
  await check(step, {}, { ...snapshotRules, packages: ['inner'] });
});

test('a package that only passes on another is no way around the list', async () => {
  const step = "import { work } from 'large';\nexport const step = () => work();";
  await expect(check(step)).rejects.toThrow('large/index.js imports the package inner.');
});

test('a listed package may not bring in a built-in module', async () => {
  const files = { 'node_modules/unbash/index.js': "import { cpus } from 'os';\nexport const work = () => cpus();" };
  const step = "import { work } from 'unbash';\nexport const step = () => work();";
  await expect(check(step, files)).rejects.toThrow('unbash/index.js imports node:os.');
});

test('only the listed part of a package passes', async () => {
  const work = 'export const work = () => console.log(1);';
  const files = { 'node_modules/zod/index.js': work, 'node_modules/zod/mini/index.js': work };
  const step = (name: string): string => `import { work } from '${name}';\nexport const step = () => work();`;
  const rules = { ...snapshotRules, packages: ['zod/mini'] };
  await check(step('zod/mini'), files, rules);
  await expect(check(step('zod'), files, rules)).rejects.toThrow('src/hooks/step.ts imports the package zod.');
});

test('code behind import() may use anything', async () => {
  const lazy = "import 'node:net';\nexport { work } from 'large';";
  await check("export const step = () => import('./lazy.ts');", { 'src/hooks/lazy.ts': lazy });
});

test('a snapshot over its budget is refused, with its largest parts', async () => {
  const step = `export const step = () => console.log('${'x'.repeat(snapshotRules.bytes)}');`;
  await expect(check(step)).rejects.toThrow(`its budget is ${snapshotRules.bytes}. The largest parts: src/hooks (`);
});
