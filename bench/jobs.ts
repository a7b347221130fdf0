import { readProcess } from '../src/system/process/processes.ts';
import { sleepSync } from '../src/system/stdio.ts';
import { createColdGuard } from './cold-guard.ts';
import { compare, type Finding, readResidentMegabytes, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';
import { multiplyRow, openStore } from './state.ts';

export function benchJobs(): Finding[] {
  const reads = timeInterleaved({ few: createOutputCall(10), many: createOutputCall(10_000) }, 40);
  return [
    measureCommitDelay(
      'a background hook',
      { hooks: { review: { on: 'post-commit', async: true, run: 'true {commit}' } } },
      'bash',
    ),
    measureWorkerMemory(),
    compare('`job output` among 10,000 old jobs, against 10', reads.many, reads.few, 1.1),
  ];
}

export function measureCommitDelay(
  subject: string,
  config: object,
  jobKind: string,
  arrange?: (scratch: Scratch) => void,
): Finding {
  const hooked = createScratch(config);
  arrange?.(hooked);
  const command = ['git', 'commit', '-q', '--allow-empty', '-m', 'Change'] as const;
  // The last commit's worker must not compete with the next timed call.
  const prepare = (): void => void hooked.run(executable, ['job', 'wait']);
  const { guard, plain, background } = timeInterleaved(
    {
      guard: { ...createColdGuard(), prepare },
      plain: { scratch: createScratch(), command, prepare },
      background: { scratch: hooked, command, prepare },
    },
    30,
  );
  if (!hooked.run(executable, ['job', 'wait', `${jobKind}-31`]).includes('] done'))
    throw new Error('the hook did not run');
  const delays = background.map((time, round) => time - (plain[round] ?? Number.NaN));
  return compare(`What ${subject} adds to a commit, against a cold guard`, delays, guard, 2);
}

function measureWorkerMemory(): Finding {
  const scratch = createScratch();
  const script = 'yes "a line of a noisy build" | head -c 1000000000';
  const { id, workerPid } = JSON.parse(scratch.run(executable, ['job', 'start', '--json', '--', script]));
  let value = 0;
  for (; readProcess(workerPid); sleepSync(20)) value = Math.max(value, readResidentMegabytes(workerPid) ?? 0);
  if (!scratch.run(executable, ['job', 'wait', id]).includes('] done')) throw new Error('the job did not finish');
  return { name: 'Worker of a job that prints 1 GB, peak memory', value, target: 120, unit: ' MB', detail: 'resident' };
}

/** One real job, and copies of its record. */
function createOutputCall(count: number): Subject {
  const scratch = createScratch();
  const id = scratch.run(executable, ['job', 'start', '--', 'echo hello']);
  scratch.run(executable, ['job', 'wait', id]);
  using database = openStore(scratch);
  multiplyRow(database, 'jobs', count);
  return { scratch, command: [executable, 'job', 'output', id, '--offset', '0'], expect: 'hello' };
}
