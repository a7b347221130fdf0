import { join, resolve } from 'node:path';
import { lefthook } from './commit-tools.ts';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, type Scratch } from './scratch.ts';

const release = { on: 'pre-commit', branch: 'release/*', run: 'false' };

export function benchGit(): Finding[] {
  const idle = timeInterleaved(
    { ours: createIdleHook(), onBranch: createIdleHook({ release }), lefthook: createIdleLefthook() },
    200,
  );
  const staged = timeInterleaved({ few: createStagedFiles(1000), many: createStagedFiles(10_000) }, 10);
  return [
    compare("A git hook with nothing to do, against lefthook's", idle.ours, idle.lefthook, 0.2),
    compare('The same, with a hook for another branch', idle.onBranch, idle.lefthook, 0.2),
    compare('pre-commit on 10,000 staged files, against 1,000', staged.many, staged.few, 12),
  ];
}

function createIdleHook(others: object = {}): Subject {
  const scratch = createScratch({ hooks: { types: { on: 'pre-push', run: 'true' }, ...others } });
  return { scratch, command: [findHook(scratch)] };
}

function createIdleLefthook(): Subject {
  const scratch = createScratch();
  scratch.env.LEFTHOOK_BIN = lefthook;
  scratch.write('lefthook.yml', 'pre-commit:\n  jobs: []\npre-push:\n  jobs:\n    - run: "true"\n');
  scratch.run(lefthook, ['install']);
  return { scratch, command: [findHook(scratch)] };
}

/** One file in a hundred is half staged. */
function createStagedFiles(count: number): Subject {
  const hook = { on: 'pre-commit', files: '*.ts', run: 'true {files}' };
  const scratch = createScratch({ hooks: { fixer: { ...hook, fix: true }, check: hook } });
  const names = Array.from({ length: count }, (_, index) => `src/module-${index % 100}/file-${index}.ts`);
  for (const name of names) scratch.write(name, `// ${name}\n`);
  scratch.run('git', ['add', '-A']);
  for (const name of names.slice(0, count / 100)) scratch.write(name, `// ${name}\n// unstaged\n`);
  return { scratch, command: [findHook(scratch)] };
}

function findHook({ root, run }: Scratch): string {
  return join(resolve(root, run('git', ['rev-parse', '--git-path', 'hooks'])), 'pre-commit');
}
