import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { buildExecutable } from '../../scripts/build/executable.ts';
import { bundleLazyCode } from '../../scripts/build/lazy-bundles.ts';
import { bundleSnapshot } from '../../scripts/build/snapshot.ts';
import { createProject } from './project.ts';

test('each export of a snapshot module is in one bundle, and lazy-only ones stay out with their imports', async () => {
  const project = createProject({
    'src/entry.ts': "import { both } from './mixed.ts';\nboth();\nimport('./lazy.ts');",
    'src/lazy.ts': "import { both, lazyOnly } from './mixed.ts';\nexport const run = () => [both(), lazyOnly()];",
    'src/mixed.ts': `import { helper } from './helper.ts';
export function both() { console.log('in both'); }
export function lazyOnly() { console.log('only lazy', helper()); }`,
    'src/helper.ts': "export function helper() { return 'its import'; }",
  });
  const snapshot = await bundleSnapshot(project);
  const { lazy } = await bundleLazyCode(project, snapshot);
  const find = (code: string): string[] => ['in both', 'only lazy', 'its import'].filter((text) => code.includes(text));
  expect(find(snapshot.code)).toEqual(['in both']);
  expect(find(lazy.code)).toEqual(['only lazy', 'its import']);
});

test('in an executable, state and classes hold across import(), and stack frames name the source', async () => {
  const project = createProject({
    'src/entry.ts': `import { add, Failure } from './counter.ts';
import { listStackFrames } from './system/stack-trace.ts';
process.getBuiltinModule('node:v8').startupSnapshot.setDeserializeMainFunction(async function main() {
  add();
  const lazy = await import('./cli/main.ts');
  try {
    lazy.startFailing();
  } catch (error) {
    console.log(JSON.stringify({ counts: lazy.count(), isOurs: error instanceof Failure, frames: listStackFrames(error) }));
  }
});`,
    'src/counter.ts': `import { note } from './notes.ts';
let total = 0;
export class Failure extends Error {}
export function add() { total++; }
export function readTotal() { note('from the snapshot'); return total; }
export function fail() {
  const giveUp = () => {
    throw new Failure('no');
  };
  [0].forEach(giveUp);
}`,
    // It is in the snapshot only because a module with state imports it.
    'src/notes.ts': `const notes = new Set<string>();
export function note(text: string) { notes.add(text); }
export function countNotes() { return notes.size; }`,
    'src/cli/main.ts': `import { fail, readTotal } from '../counter.ts';
import { countNotes } from '../notes.ts';
export function runCli() {}
export const count = () => [readTotal(), countNotes()];
export function startFailing() {
  fail();
}`,
  });
  await buildExecutable(project, { compilesAhead: false });
  const { stdout } = await execa(join(project.root, 'dist/agenthooks'), { env: {}, extendEnv: false });
  const { frames, ...rest } = JSON.parse(stdout);
  expect(rest).toEqual({ counts: [1, 1], isOurs: true });
  expect(frames).toEqual([
    'giveUp (src/counter.ts:8:11)',
    'Array.forEach (<anonymous>)',
    'fail (src/counter.ts:10:7)',
    'Object.startFailing (src/cli/main.ts:6:3)',
    expect.stringMatching(/ \(src\/entry\.ts:7:10\)$/),
  ]);
});
