import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch } from './scratch.ts';
import { stateOf } from './state.ts';

export function benchPush(): Finding[] {
  const later = createPush({ inPlace: false });
  const times = timeInterleaved(
    {
      second: startAfresh(createPush({ inPlace: false })),
      later,
      inPlace: createPush({ inPlace: true }),
      withPackages: createPush({ inPlace: false, packages: 1000 }),
      status: { scratch: later.scratch, command: ['git', 'status'], expect: 'modified:' },
    },
    31,
  );
  const findAdded = (name: string, pushes: number[], target?: number): Finding =>
    compare(
      name,
      pushes.map((time, round) => time - (times.inPlace[round] ?? Number.NaN)),
      times.status,
      target,
    );
  return [
    findAdded('What the scratch checkout adds to a second push of 10,000 files, against `git status`', times.second, 3),
    findAdded('The same, for later pushes', times.later, 3),
    findAdded('The same, with 30,000 files in node_modules', times.withPackages),
  ];
}

/** Has each timed push follow the one that made the checkout. */
function startAfresh(push: Subject): Subject {
  const {
    scratch,
    command: [program, ...args],
    prepare,
  } = push;
  return {
    ...push,
    prepare() {
      rmSync(stateOf(scratch, 'checkouts'), { recursive: true, force: true });
      prepare?.();
      scratch.run(program, args);
      prepare?.();
    },
  };
}

/** Each push sends one new commit from a worktree with an uncommitted edit of the same file. */
function createPush({ inPlace, packages = 0 }: { inPlace: boolean; packages?: number }): Subject {
  const scratch = createScratch({ hooks: { check: { on: 'pre-push', run: 'cat edited.ts > "$HOME/seen"', inPlace } } });
  const { run, write, home } = scratch;
  for (let index = 0; index < 10_000; index++) write(`src/module-${index % 100}/file-${index}.ts`, `// ${index}\n`);
  for (let index = 0; index < packages * 30; index++) {
    write(
      `node_modules/package-${index % packages}/folder-${Math.floor(index / packages) % 3}/file-${index}.js`,
      `// ${index}\n`,
    );
  }
  write('.gitignore', 'node_modules\n');
  write('edited.ts', 'first');
  run('git', ['add', '-A']);
  run('git', ['commit', '-q', '-m', 'First']);
  write('edited.ts', 'uncommitted');
  run('git', ['init', '-q', '--bare', join(home, 'remote')]);
  run('git', ['remote', 'add', 'origin', join(home, 'remote')]);
  let count = 0;
  return {
    scratch,
    command: ['git', 'push', '-q', 'origin', 'main'],
    prepare() {
      write('edited.ts', `committed ${++count}`);
      run('git', ['add', 'edited.ts']);
      run('git', ['commit', '-q', '-m', 'Edit']);
      write('edited.ts', 'uncommitted');
    },
    verify() {
      const seen = readFileSync(join(home, 'seen'), 'utf8');
      if (seen !== (inPlace ? 'uncommitted' : `committed ${count}`)) throw new Error(`the hook saw "${seen}"`);
    },
  };
}
