import { createColdGuard } from './cold-guard.ts';
import { measureCommitDelay } from './jobs.ts';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable } from './scratch.ts';

export function benchDispatch(): Finding[] {
  const scratch = createScratch({ providers: [], agents: { trivial: { command: 'echo' } } });
  const dispatch: Subject = { scratch, command: [executable, 'dispatch', 'trivial', 'hello'], expect: 'hello' };
  const times = timeInterleaved({ guard: createColdGuard(), dispatch }, 40);
  const reviewed = {
    agents: { content: { command: 'sh', fixedArgs: ['-c', 'echo PASS'] } },
    hooks: { review: { on: 'post-commit', agent: 'content', prompt: 'Review {commit}.' } },
  };
  return [
    compare('Dispatching a trivial agent until it settles, against a cold guard', times.dispatch, times.guard, 6),
    measureCommitDelay('a review hook', reviewed, 'agent'),
  ];
}
