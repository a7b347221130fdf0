import { createColdGuard } from './cold-guard.ts';
import { measureCommitDelay } from './jobs.ts';
import { compare, type Finding, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';
import { multiplyRow, openStore } from './state.ts';

// It answers with the file `answer`, or passes.
const config = {
  use: ['open-findings'],
  agents: { canned: { command: 'sh', fixedArgs: ['-c', 'cat .git/answer 2>/dev/null || echo PASS'] } },
  hooks: { review: { on: 'post-commit', agent: 'canned', prompt: 'Review {commit}.' } },
};

export function benchFindings(): Finding[] {
  const times = timeInterleaved({ guard: createColdGuard(), few: createPush(100), many: createPush(10_000) }, 40);
  return [
    compare('`open-findings` with nothing running, against a cold guard', times.few, times.guard, 2),
    compare('`open-findings` with 10,000 closed findings, against 100', times.many, times.few, 1.1),
    measureCommitDelay('a review hook with a finding to show', config, 'agent', (scratch) =>
      commitAndReview(scratch, 'Break', { findings: [{ severity: 'high', title: 'Broken', file: 'a.ts', line: 1 }] }),
    ),
  ];
}

/** The gate on a push of two reviewed commits: a defect and its fix. Half of the findings are resolved, and half dismissed. */
function createPush(count: number): Subject {
  const scratch = createScratch(config);
  scratch.run('git', ['-c', 'core.hooksPath=/dev/null', 'commit', '-q', '--allow-empty', '-m', 'Start']);
  const base = scratch.run('git', ['rev-parse', 'HEAD']);
  commitAndReview(scratch, 'Break', { findings: [{ severity: 'high', title: 'Broken', file: 'a.ts', line: 1 }] });
  commitAndReview(scratch, 'Mend', { findings: [], resolved: ['f-1'] });
  using database = openStore(scratch);
  multiplyRow(database, 'findings', count);
  database.exec(`UPDATE findings SET state = 'dismissed' WHERE number % 2 = 0;
    INSERT OR IGNORE INTO resolutions SELECT id, number FROM fixes, findings WHERE state = 'resolved'`);
  const input = `refs/heads/main ${scratch.run('git', ['rev-parse', 'HEAD'])} refs/heads/main ${base}\n`;
  const gate = ['run', '--provider', 'git', '--event', 'pre-push', '--', 'origin', 'url'];
  const verify = (): void => {
    if (!scratch.run(executable, ['log', '--verbose', '--limit', '1']).includes('open-findings'))
      throw new Error('the gate did not run');
  };
  return { scratch, command: [executable, ...gate], input, verify };
}

function commitAndReview(scratch: Scratch, subject: string, answer: object): void {
  scratch.write('.git/answer', JSON.stringify(answer));
  scratch.write('a.ts', `${subject}\n`);
  scratch.run('git', ['add', 'a.ts']);
  scratch.run('git', ['commit', '-q', '-m', subject]);
  scratch.run(executable, ['job', 'wait']);
  scratch.write('.git/answer', 'PASS');
}
