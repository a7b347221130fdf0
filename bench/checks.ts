// The built-in checks, against pre-commit's own hooks and prek's built-in ones.
import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { prek } from './commit-tools.ts';
import { compare, type Finding, measurePeakMegabytes, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';

const conda = resolve(import.meta.dirname, '../tools/conda');

// Our name, and pre-commit's id with the rest of that hook's definition.
const checks = {
  'trailing-whitespace': { id: 'trailing-whitespace', entry: 'trailing-whitespace-fixer', types: ['text'] },
  'end-of-file': { id: 'end-of-file-fixer', types: ['text'] },
  'line-endings': { id: 'mixed-line-ending', types: ['text'] },
  'merge-conflict': { id: 'check-merge-conflict', types: ['text'], args: ['--assume-in-merge'] },
  'large-files': { id: 'check-added-large-files' },
  'case-conflict': { id: 'check-case-conflict' },
  'valid-json': { id: 'check-json', types: ['json'] },
  'valid-yaml': { id: 'check-yaml', types: ['yaml'] },
};
const theirs: { id: string; args?: string[] }[] = Object.values(checks);

const installers = {
  agenthooks({ write, run }) {
    write('agenthooks.yaml', `use: [${Object.keys(checks).join(', ')}]\n`);
    run(executable, ['install']);
  },
  prek({ write, run }) {
    const hooks = theirs.map(({ id, args }) => ({ id, args }));
    write('.pre-commit-config.yaml', `${JSON.stringify({ repos: [{ repo: 'builtin', hooks }] })}\n`);
    run(prek, ['install']);
  },
  preCommit({ write, run, env }) {
    const hooks = theirs.map((hook) => ({ name: hook.id, entry: hook.id, language: 'system', ...hook }));
    env.PATH += `:${join(conda, 'checkers/bin')}`;
    write('.pre-commit-config.yaml', `${JSON.stringify({ repos: [{ repo: 'local', hooks }] })}\n`);
    run(join(conda, 'programs/bin/pre-commit'), ['install']);
  },
} satisfies Record<string, (scratch: Scratch) => void>;

export function benchChecks(): Finding[] {
  const times = timeInterleaved(
    { ours: createCommit('agenthooks'), prek: createCommit('prek'), preCommit: createCommit('preCommit') },
    20,
  );
  return [
    compare('A commit of 200 files under eight checks, against pre-commit', times.ours, times.preCommit, 0.3),
    compare('The same, against prek', times.ours, times.prek, 1.5),
  ];
}

export function benchChecksAtScale(): Finding[] {
  const [small, large] = [createWholeRun(10_000), createWholeRun(100_000)];
  const times = timeInterleaved({ small, large }, 3);
  return [
    compare('`run --all-files` with eight checks on 100,000 files, against 10,000', times.large, times.small, 11),
    { name: 'Its peak memory', value: measurePeakMegabytes(large), target: 300, unit: ' MB', detail: '100,000 files' },
  ];
}

/** A whole `git commit` that passes, of 200 changed files among 2,000. */
function createCommit(tool: keyof typeof installers): Subject {
  const { scratch, names, git, writeFiles } = createProject(tool, 2000);
  const staged = names.slice(0, 200);
  // A tool that checked nothing would be quick too.
  scratch.write('broken.yaml', 'a: [\n');
  git('add', '-A');
  assert.throws(() => scratch.run('git', ['commit', '-m', 'Broken']), /broken\.yaml/);
  git('rm', '-qf', 'broken.yaml');
  let round = 0;
  const prepare = (): void => {
    writeFiles(staged, ++round);
    git('add', '-A');
  };
  const verify = (): void => assert.equal(git('status', '--porcelain'), '');
  return { scratch, command: ['git', 'commit', '-q', '-m', 'Next'], prepare, verify };
}

function createWholeRun(count: number): Subject {
  const { scratch } = createProject('agenthooks', count);
  return { scratch, command: [executable, 'run', 'pre-commit', '--all-files'], expect: `${count + 1} files` };
}

/** Of every 20 files, one is JSON, one YAML and two Markdown. */
function createProject(tool: keyof typeof installers, count: number) {
  const scratch = createScratch();
  const git = (...args: string[]): string => scratch.run('git', ['-c', 'core.hooksPath=/dev/null', ...args]);
  const extensionOf = (index: number): string => ['json', 'yaml', 'md', 'md'][index % 20] ?? 'ts';
  const names = Array.from(
    { length: count },
    (_, index) => `src/module-${index % 97}/file-${index}.${extensionOf(index)}`,
  );
  const writeFiles = (some: readonly string[], round: number): void => {
    // Git reads again any file that is no older than its index. A person's files are, by some seconds.
    const time = new Date(Date.now() - 10_000);
    for (const name of some) {
      scratch.write(name, render(name, round));
      utimesSync(join(scratch.root, name), time, time);
    }
  };
  writeFiles(names, 0);
  installers[tool](scratch);
  git('add', '-A');
  git('commit', '-q', '-m', 'First');
  return { scratch, names, git, writeFiles };
}

/** About 40 lines. Each round's text has another size, or git would miss an edit made within the same second. */
function render(name: string, round: number): string {
  const keys = [`round${'x'.repeat(round)}`, ...Array.from({ length: 40 }, (_, line) => `value${line}`)];
  if (name.endsWith('.json')) return `${JSON.stringify(Object.fromEntries(keys.map((key) => [key, name])), null, 2)}\n`;
  if (name.endsWith('.yaml')) return `settings:\n${keys.map((key) => `  ${key}: ${name}\n`).join('')}`;
  return keys.map((key) => `export const ${key} = '${name}';\n`).join('');
}
