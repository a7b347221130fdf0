import assert from 'node:assert/strict';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { installers } from './commit-tools.ts';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch } from './scratch.ts';

type Tool = keyof typeof installers;

export function benchCommit(): Finding[] {
  const tools = Object.keys(installers) as Tool[];
  const subjects = Object.fromEntries(tools.map((tool) => [tool, createCommit(tool, 2000)]));
  const times = timeInterleaved(subjects as Record<Tool, Subject>, 20);
  const large = createCommit('agenthooks', 20_000);
  const sizes = timeInterleaved({ usual: createCommit('agenthooks', 2000), large }, 5);
  return [
    compare('A commit of 200 files in 2,000, against lefthook', times.agenthooks, times.lefthook, 0.7),
    compare('The same, against prek', times.agenthooks, times.prek, 1),
    compare('The same, against husky with lint-staged', times.agenthooks, times.husky),
    compare('A commit with ten times the files', sizes.large, sizes.usual, 10),
  ];
}

/** A whole `git commit`. A tenth of the files are staged; of those, a quarter need the fix and a tenth are half staged. */
function createCommit(tool: Tool, trackedFiles: number): Subject {
  const scratch = createScratch();
  const { root, home, write, run } = scratch;
  const git = (...args: string[]): string => run('git', ['-c', 'core.hooksPath=/dev/null', ...args]);
  const names = Array.from({ length: trackedFiles }, (_, index) => `src/module-${index % 97}/file-${index}.ts`);
  const staged = names.slice(0, trackedFiles / 10);
  const isHalfStaged = (index: number): boolean => index < staged.length / 10;
  // Git reads again any file that is no older than its index. A person's files are, by some seconds.
  const writeEarlier = (name: string, content: string, seconds: number): void => {
    write(name, content);
    const time = new Date(Date.now() - seconds * 1000);
    utimesSync(join(root, name), time, time);
  };
  const checks = ['first', 'second'].map((name) => join(home, name));
  write(join(home, 'fix'), fixScript);
  for (const check of checks) write(check, checkScript);
  for (const name of names) writeEarlier(name, render(name, 'good', 0), 3600);
  installers[tool](scratch, { fixer: `sh ${join(home, 'fix')}`, checks: checks.map((check) => `sh ${check}`) });
  git('add', '-A');
  git('commit', '-q', '-m', 'First');

  let round = 0;
  const prepare = (): void => {
    round++;
    const content = (name: string, index: number): string => render(name, index % 4 ? 'good' : 'bad', round);
    for (const [index, name] of staged.entries()) writeEarlier(name, content(name, index), 10);
    git('add', '-A');
    for (const [index, name] of staged.entries())
      if (isHalfStaged(index)) writeEarlier(name, content(name, index) + unstaged, 5);
    for (const check of checks) write(`${check}.seen`, '');
  };
  const verify = (): void => {
    const read = (path: string): string => readFileSync(path, 'utf8');
    const expected = staged.map((name) => render(name, 'good', round));
    assert.equal(`${git('show', ...staged.map((name) => `HEAD:${name}`))}\n`, expected.join(''), `${tool} committed`);
    for (const [index, name] of staged.entries()) {
      assert.equal(read(join(root, name)), expected[index] + (isHalfStaged(index) ? unstaged : ''), `${tool} left`);
    }
    for (const check of checks) {
      assert.equal(read(`${check}.seen`).match(/:0$/gm)?.length, staged.length, `${tool} checked`);
    }
  };
  return { scratch, command: ['git', 'commit', '-q', '-m', 'Next'], prepare, verify };
}

const unstaged = '// unstaged\n';

// Like a formatter, it writes only the files that need it.
const fixScript = `exec perl -e 'for (@ARGV) {
  open my $file, "+<", $_ or die; local $/; my $text = <$file>;
  if ($text =~ s/bad/good/) { seek $file, 0, 0; print $file $text }
}' "$@"
`;

// It counts, in each file, what a check must not see.
const checkScript = 'grep -c -e bad -e unstaged "$@" >>"$0.seen"; [ $? = 1 ]\n';

/** Each round's text has another size, or git would miss an edit made within the same second as the last. */
function render(name: string, quality: string, round: number): string {
  const body = Array.from({ length: 40 }, (_, line) => `export const value${line} = ${line};\n`).join('');
  return `// ${name}\nexport const quality = '${quality}';\nexport const round = '${'x'.repeat(round)}';\n${body}`;
}
