import { existsSync, readdirSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { sleepSync } from '../src/system/stdio.ts';
import { readAddress, workerKey } from '../src/warm/address.ts';
import { readEntry } from './agent-call.ts';
import { createColdGuard } from './cold-guard.ts';
import { lefthook } from './commit-tools.ts';
import { compare, type Finding, median, readResidentMegabytes, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';
import { openStore, stateOf } from './state.ts';

const enduranceCalls = 100_000;

export async function benchWarm(): Promise<Finding[]> {
  const warm = await createWarmGuard();
  const onBranch = await createWarmGuard({ branch: ['main', 'release/*'] });
  const times = timeInterleaved({ warm, onBranch, cold: createEntryGuard('0'), lefthook: createLefthookJob() }, 200);
  stopWorker(warm.scratch);
  stopWorker(onBranch.scratch);
  const starting = createEntryGuard('1');
  // The last run's worker must not compete with the next timed call.
  const prepare = (): void => {
    sleepSync(300);
    stopWorker(starting.scratch);
  };
  const starts = timeInterleaved(
    { starting: { ...starting, prepare }, cold: { ...createEntryGuard('0'), prepare } },
    20,
  );
  prepare();
  return [
    compare('Warm guard, 20 rules, against `lefthook run` with one job', times.warm, times.lefthook, 0.35),
    compare('The same, with `branch` on each rule', times.onBranch, times.lefthook, 0.35),
    compare('Warm guard against a cold one', times.warm, times.cold),
    {
      ...compare('A cold guard that starts the worker, against one that does not', starts.starting, starts.cold),
      detail: `${(median(starts.starting) - median(starts.cold)).toFixed(1)} ms more`,
    },
  ];
}

/** Each call goes through the launcher, in a subshell of one of two loops. */
export async function benchWarmEndurance(): Promise<Finding[]> {
  const { scratch, input = '' } = await createWarmGuard();
  const pid = findWorker(scratch);
  const before = await countFiles(scratch, pid);
  scratch.write('../payload', input);
  const loop = `i=0; while [ $i -lt ${enduranceCalls / 2} ]; do (. "$ah") <../payload; i=$((i + 1)); done | grep -c '"deny"'`;
  const env = { ...scratch.env, ah: stateOf(scratch, 'launcher') };
  const args = ['-c', loop, 'agenthooks', 'run', '--provider', 'claude', '--event', 'PreToolUse'];
  const loops = await Promise.all(
    [1, 2].map(() => execa('/bin/sh', args, { cwd: scratch.root, env, extendEnv: false })),
  );
  if (loops.some(({ stdout }) => Number(stdout) !== enduranceCalls / 2)) throw new Error('a call was not denied');
  if (findWorker(scratch) !== pid) throw new Error('the worker was replaced');
  if (countVisits(scratch) < enduranceCalls) throw new Error('a call did not reach the worker');
  const megabytes = readResidentMegabytes(pid) ?? Number.NaN;
  const leaked = (await countFiles(scratch, pid)) - before;
  stopWorker(scratch);
  const name = `Warm worker after ${enduranceCalls.toLocaleString('en')} calls`;
  return [
    { name: `${name}, memory`, value: megabytes, target: 100, unit: ' MB', detail: 'resident, on Linux at its peak' },
    { name: `${name}, leaked files`, value: leaked, target: 0, unit: '', detail: 'on disk or open' },
  ];
}

function createEntryGuard(warm: '0' | '1', sharedKeys?: object): Subject {
  const guard = createColdGuard(20, sharedKeys);
  guard.scratch.env.AGENTHOOKS_WARM = warm;
  return { ...guard, command: readEntry(guard.scratch, 'PreToolUse') };
}

async function createWarmGuard(sharedKeys?: object): Promise<Subject> {
  const guard = createEntryGuard('1', sharedKeys);
  await warmUp(guard);
  return guard;
}

/** Makes the call until a worker is up, and knows the variables that the call reads. */
export async function warmUp({ scratch, command: [program, ...args], input }: Subject): Promise<void> {
  const call = (): string => scratch.run(program, args, input);
  for (call(); findWorker(scratch) === undefined; call()) await setTimeout(200);
  for (let round = 0; round < 5; round++) call();
}

/** One trivial lefthook job, started through a shell as an entry is. */
export function createLefthookJob(): Subject {
  const scratch = createScratch();
  scratch.write('lefthook.yml', 'guard:\n  jobs:\n    - name: trivial\n      run: "true"\n');
  return { scratch, command: ['/bin/sh', '-c', '"$0" run guard', lefthook], expect: 'trivial' };
}

async function countFiles(scratch: Scratch, pid: number | undefined): Promise<number> {
  // The last caller's slot is released just after it exits.
  await setTimeout(500);
  const descriptors = existsSync(`/proc/${pid}/fd`) ? readdirSync(`/proc/${pid}/fd`) : [];
  return readdirSync(stateOf(scratch), { recursive: true }).length + descriptors.length;
}

function countVisits(scratch: Scratch): number {
  using database = openStore(scratch);
  return Number(database.prepare('SELECT max(number) AS visits FROM warm_replies').get()?.visits);
}

function findWorker(scratch: Scratch): number | undefined {
  return readAddress(stateOf(scratch, 'warm', workerKey(executable)))?.worker.pid;
}

export function stopWorker(scratch: Scratch): void {
  const pid = findWorker(scratch);
  if (pid) process.kill(pid, 'SIGKILL');
  rmSync(stateOf(scratch, 'warm'), { recursive: true, force: true });
}
