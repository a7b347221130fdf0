import { join } from 'node:path';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';

export function benchCheckpoints(): Finding[] {
  const [few, many] = [createCheckpoints(100), createCheckpoints(10_000)];
  const measure = (args: readonly string[], expect: string, target?: number): Finding => {
    const command = [executable, 'checkpoint', 'list', ...args] as const;
    const countLines = (scratch: Scratch): number => scratch.run(executable, command.slice(1)).split('\n').length;
    if (countLines(few) !== countLines(many)) throw new Error('the two listings differ in length');
    const subject = (scratch: Scratch): Subject => ({ scratch, command, expect });
    const times = timeInterleaved({ few: subject(few), many: subject(many) }, 40);
    const name = `\`${command.slice(1).join(' ')}\` among 10,000 checkpoints, against 100`;
    return compare(name, times.many, times.few, target);
  };
  return [
    measure([], 'src/a.ts', 1.1),
    measure(['--all'], 'src/a.ts', 1.1),
    measure(['src/a.ts'], 'src/a.ts', 1.1),
    // A path that none holds is looked for in all of them.
    measure(['src/never.ts'], 'No checkpoints.'),
  ];
}

/** Saves them in a process that then ends. While a connection is open, a command has less to do to open another. */
function createCheckpoints(count: number): Scratch {
  const scratch = createScratch({ hooks: { check: { on: 'pre-commit', run: 'true' } } });
  scratch.run(process.execPath, [join(import.meta.dirname, 'save-checkpoints.ts'), String(count)]);
  const listed = JSON.parse(scratch.run(executable, ['checkpoint', 'list', '--json', '--limit', '20000']));
  if (listed.length !== count) throw new Error(`expected ${count} checkpoints, and found ${listed.length}`);
  return scratch;
}
