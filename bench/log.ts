import type { FiredHook, Firing } from '../src/store/firings.ts';
import { openDatabase } from '../src/store/open-database.ts';
import { recordFiring } from '../src/store/record-firing.ts';
import { wrap } from '../src/store/store.ts';
import { createColdGuard } from './cold-guard.ts';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';
import { stateOf } from './state.ts';

const rows = 100_000;
const weekMs = 7 * 86_400_000;

/** Each command, and what it must print. A filter that matches nothing has to look at every row. */
const commands = {
  log: 'denied',
  'log --verbose': 'protect-work passed',
  'log --denied': 'git push --force',
  'log --failed': 'lint failed',
  'log --hook lint --since 1d': 'lint passed',
  'log --hook absent': 'Nothing in the log matches',
  'log --session absent': 'Nothing in the log matches',
  'log show 1': '#1,',
  stats: 'protect-work',
  'stats --all': 'protect-work',
};

export function benchLog(): Finding[] {
  const scratch = createScratch({ providers: ['claude'], use: ['protect-work'] });
  fillLog(scratch);
  const subjects = Object.entries(commands).map(([line, expect]): [string, Subject] => [
    line,
    { scratch, command: [executable, ...line.split(' ')], expect },
  ]);
  const { guard = [], ...times } = timeInterleaved<string>(
    { guard: createColdGuard(), ...Object.fromEntries(subjects) },
    15,
  );
  return Object.entries(times).map(([line, own]) =>
    compare(`\`${line}\` on 100,000 rows, against a cold guard`, own, guard, 3),
  );
}

/** Through the product's own writer, so the tally is as far behind as it would be. */
function fillLog(scratch: Scratch): void {
  using database = openDatabase(stateOf(scratch, 'state.db'));
  const store = wrap(database);
  const start = Date.now() - weekMs;
  store.run('BEGIN');
  for (let index = 0; index < rows; index++)
    recordFiring(store, createFiring(index, scratch.root, start + Math.floor((index * weekMs) / rows)));
  store.run('COMMIT');
}

/** Of 100 calls, 1 is denied, 20 run a linter and a formatter, 2 of those fail, and the rest are quiet. */
function createFiring(index: number, root: string, at: number): Firing {
  const session = `0b5c1c1e-7a43-4c55-9d0e-${String(Math.floor(index / 500)).padStart(12, '0')}`;
  const call = { at, provider: 'claude', root, session, durationMs: 3, notes: [] };
  const pass = (name: string, spreadMs: number): FiredHook => ({
    name,
    status: 'passed',
    durationMs: (index * 7919) % spreadMs,
  });
  const guards = ['protect-work', 'protect-secrets', 'protect-hooks'].map((name) => pass(name, 13));
  const shell = { ...call, event: 'pre-tool', native: 'PreToolUse', tool: 'Bash' };
  const edit = { ...call, event: 'post-tool', native: 'PostToolUse', tool: 'Edit' };
  const kind = index % 100;
  if (kind === 99) {
    const denial: FiredHook = {
      ...pass('no-force-push', 3),
      status: 'failed',
      decision: 'deny',
      reason: 'Push a new commit.',
    };
    return { ...shell, command: 'git push --force', decision: 'deny', isDenied: true, hooks: [...guards, denial] };
  }
  if (kind >= 20) return { ...shell, isQuiet: true, hooks: guards };
  if (kind >= 2) return { ...edit, hooks: [pass('format', 701), pass('lint', 4001)] };
  const failure = {
    ...pass('lint', 4001),
    status: 'failed',
    cause: 'exit 1',
    output: 'src/app.ts:1:1 unused\n'.repeat(90),
  };
  return { ...edit, paths: ['src/app.ts'], decision: 'deny', hasFailed: true, hooks: [pass('format', 701), failure] };
}
