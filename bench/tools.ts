// Commits and pushes with real Prettier, ESLint and TypeScript, under the config that `install` writes.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, realpathSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installers } from './commit-tools.ts';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';

const packages = realpathSync(resolve(import.meta.dirname, '../tools/peers/node_modules'));
const edited = [0, 1, 2, 3, 4].map(nameFile);

export function benchTools(): Finding[] {
  const times = timeInterleaved(
    {
      afterTurn: createCommit('agenthooks', 300, playTurn),
      uncached: createCommit('agenthooks', 300),
      lefthook: createCommit('lefthook', 300),
      prek: createCommit('prek', 300),
    },
    11,
  );
  return [
    compare("The commit after an agent's five edits and stop, against lefthook", times.afterTurn, times.lefthook, 0.2),
    compare('The same, against prek', times.afterTurn, times.prek, 0.2),
    compare('A commit of five files with nothing cached, against lefthook', times.uncached, times.lefthook, 1.1),
    countCompilersAtPush(),
  ];
}

export function benchSplitting(): Finding[] {
  const scratch = createProject(300, ['prettier']);
  scratch.run(executable, ['install']);
  commitAll(scratch);
  const subject = (...variables: string[]): Subject => ({
    scratch,
    command: [
      'env',
      'AGENTHOOKS_CACHE=0',
      ...variables,
      executable,
      'run',
      'pre-commit',
      '--all-files',
      '--hook=prettier',
    ],
    expect: '✓ prettier',
  });
  const times = timeInterleaved({ split: subject(), whole: subject('AGENTHOOKS_TEST_LIMITS=cores=1') }, 5);
  return [compare('Prettier on 300 files across the cores, against one process', times.split, times.whole)];
}

export function benchToolsInLargeTree(): Finding[] {
  const large = createCommit('agenthooks', 30_000, playTurn);
  const times = timeInterleaved(
    {
      small: createCommit('agenthooks', 300, playTurn),
      large,
      status: { scratch: large.scratch, command: ['git', 'status'], expect: 'nothing to commit' },
      smallBare: createCommit(undefined, 300),
      largeBare: createCommit(undefined, 30_000),
    },
    9,
  );
  const subtract = (from: number[], other: number[]): number[] => from.map((time, at) => time - (other[at] ?? 0));
  const [added, gitsOwn] = [subtract(times.large, times.small), subtract(times.largeBare, times.smallBare)];
  return [
    compare('What 30,000 files add to the commit after a turn, against `git status`', added, times.status, 2),
    compare('What they add to a commit with no hooks', gitsOwn, times.status),
  ];
}

type Edit = (scratch: Scratch, write: (name: string) => void) => void;

/** Five new versions, which Prettier must change, are staged and committed. */
function createCommit(tool: 'agenthooks' | 'lefthook' | 'prek' | undefined, fileCount: number, edit?: Edit): Subject {
  const scratch = createProject(fileCount, ['prettier', 'eslint']);
  const { run, write } = scratch;
  const [fixer, check] = ['node_modules/.bin/prettier --write', 'node_modules/.bin/eslint'];
  if (tool === 'agenthooks') run(executable, ['install']);
  else if (tool) installers[tool](scratch, { fixer, checks: [check] });
  commitAll(scratch);
  let round = 0;
  return {
    scratch,
    command: ['git', 'commit', '-q', '-m', 'Next'],
    prepare() {
      round++;
      const writeNext = (name: string): void => write(name, render(round, "'"));
      if (edit) edit(scratch, writeNext);
      else for (const name of edited) writeNext(name);
      run('git', ['add', '-A']);
    },
    verify() {
      for (const name of edited)
        assert.equal(`${run('git', ['show', `HEAD:${name}`])}\n`, render(round, tool ? '"' : "'"));
      if (tool !== 'agenthooks') return;
      const status = edit ? 'cached' : 'passed';
      assert.deepEqual(readStatuses(scratch, 'pre-commit', ['prettier', 'eslint']), [status, status]);
    },
  };
}

function countCompilersAtPush(): Finding {
  const scratch = createProject(300, ['prettier', 'eslint', 'typescript']);
  const { root, home, run, write } = scratch;
  const [compiler, starts] = [join(root, 'node_modules/typescript/bin/tsc'), join(home, 'starts')];
  const count = `require('fs').appendFileSync(${JSON.stringify(starts)}, 'x');`;
  write(compiler, readFileSync(compiler, 'utf8').replace('\n', `\n${count}\n`));
  write('tsconfig.json', '{ "include": ["src"] }\n');
  run(executable, ['install']);
  commitAll(scratch);
  run('git', ['init', '-q', '--bare', join(home, 'remote')]);
  playTurn(scratch, (name) => write(name, render(1, "'")));
  assert.equal(readFileSync(starts, 'utf8'), 'x', 'tsc started once at the stop');
  run('git', ['commit', '-qam', 'Next']);
  run('git', ['push', '-q', join(home, 'remote'), 'main']);
  return {
    name: 'Starts of `tsc` at a push after a stop that passed it',
    value: readFileSync(starts, 'utf8').length - 1,
    target: 0,
    unit: '',
    detail: `the push's log says ${readStatuses(scratch, 'pre-push', ['tsc'])}`,
  };
}

function playTurn({ root, run }: Scratch, write: (name: string) => void): void {
  const send = (native: string, fields: object): string =>
    run(
      executable,
      ['run', '--provider', 'claude'],
      JSON.stringify({ session_id: 'bench', cwd: root, hook_event_name: native, ...fields }),
    );
  send('UserPromptSubmit', { prompt: 'Go.' });
  for (const name of edited) {
    const call = { tool_name: 'Write', tool_input: { file_path: join(root, name) }, tool_use_id: name + Date.now() };
    send('PreToolUse', call);
    write(name);
    send('PostToolUse', { ...call, tool_response: 'ok' });
  }
  assert.doesNotMatch(send('Stop', {}), /block/);
}

function createProject(fileCount: number, dependencies: string[]): Scratch {
  const scratch = createScratch();
  const { root, write } = scratch;
  const isNeeded = (path: string): boolean => !/node_modules\/(@j178|lefthook|pnpm)/.test(path);
  cpSync(packages, join(root, 'node_modules'), { recursive: true, verbatimSymlinks: true, filter: isNeeded });
  const devDependencies = Object.fromEntries(dependencies.map((name) => [name, '*']));
  write('package.json', JSON.stringify({ devDependencies }));
  write('.gitignore', 'node_modules\n');
  write('.prettierrc', '{}\n');
  write(
    'eslint.config.mjs',
    `export default [{ files: ['**/*.ts'], rules: { 'no-unused-vars': 2, 'no-undef': 2 } }];\n`,
  );
  write('CLAUDE.md', '');
  // Git reads again any file that is no older than its index.
  const earlier = new Date(Date.now() - 3_600_000);
  for (let index = 0; index < fileCount; index++) {
    write(nameFile(index), render(0, '"'));
    utimesSync(join(root, nameFile(index)), earlier, earlier);
  }
  return scratch;
}

function commitAll({ run }: Scratch): void {
  run('git', ['add', '-A']);
  run('git', ['-c', 'core.hooksPath=/dev/null', 'commit', '-q', '-m', 'First']);
}

function readStatuses({ run }: Scratch, event: string, names: string[]): (string | undefined)[] {
  const firings: { event: string; hooks: { name: string; status: string }[] }[] = JSON.parse(
    run(executable, ['log', '--json']),
  );
  const hooks = firings.findLast((firing) => firing.event === event)?.hooks;
  return names.map((name) => hooks?.find((hook) => hook.name === name)?.status);
}

function nameFile(index: number): string {
  return `src/module-${Math.floor(index / 30)}/file-${index}.ts`;
}

/** Each round's text has another size, or git would miss an edit made within the same second as the last. */
function render(round: number, quote: string): string {
  const body = Array.from({ length: 40 }, (_, line) => `export const value${line} = ${line};\n`).join('');
  return `export const round = ${quote}${'x'.repeat(round)}${quote};\n${body}`;
}
