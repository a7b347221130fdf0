import { sleepSync } from '../src/system/stdio.ts';
import { createCall } from './agent-call.ts';
import { createColdGuard } from './cold-guard.ts';
import { compare, type Finding, measurePeakMegabytes, type Subject, timeInterleaved } from './measure.ts';
import { createScratch } from './scratch.ts';

export function benchGuard(): Finding[] {
  const guard = createColdGuard(20);
  const node: Subject = { scratch: guard.scratch, command: [process.execPath, '-e', '0'] };
  const times = timeInterleaved({ node, guard, manyRules: createColdGuard(200) }, 100);
  // The last run's worker must not compete with the next timed call.
  const prepare = (): void => sleepSync(200);
  const detached = timeInterleaved({ guard: { ...guard, prepare }, async: { ...createAsyncCall(), prepare } }, 40);
  return [
    compare('Cold guard, 20 rules, against `node -e 0`', times.guard, times.node, 1.5),
    compare('Cold guard, 200 rules against 20', times.manyRules, times.guard, 1.2),
    {
      name: 'Cold guard, peak memory',
      value: measurePeakMegabytes(guard),
      target: 80,
      unit: ' MB',
      detail: 'resident',
    },
    compare('`--async` with 1 MB, against a cold guard', detached.async, detached.guard, 1.5),
  ];
}

function createAsyncCall(): Subject {
  const scratch = createScratch({ providers: ['claude'], hooks: { farewell: { on: 'session-end', run: 'true' } } });
  const call = createCall(scratch, 'SessionEnd', { filler: 'x'.repeat(1e6) });
  return { ...call, command: [...call.command, '--async'] };
}
