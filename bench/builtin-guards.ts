import { createCall, readEntry } from './agent-call.ts';
import { createColdGuard } from './cold-guard.ts';
import { compare, type Finding, measurePeakMegabytes, type Subject, timeInterleaved } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';
import { createLefthookJob, stopWorker, warmUp } from './warm.ts';

export async function benchBuiltinGuards(): Promise<Finding[]> {
  return [...(await benchOrdinaryCalls()), ...benchCallsThatNeedGit()];
}

async function benchOrdinaryCalls(): Promise<Finding[]> {
  const scratch = createProject(300, 5);
  scratch.env.AGENTHOOKS_WARM = '1';
  const tool = { tool_name: 'Bash', tool_input: { command: 'npm test 2>&1 | tail -n 20' }, tool_use_id: 'call' };
  const output = { stdout: '✓ src/module/file.test.ts (12 tests) 34ms\n'.repeat(50), stderr: '' };
  const throughEntry = (native: string, fields: object): Subject => ({
    ...createCall(scratch, native, fields),
    command: readEntry(scratch, native),
  });
  const [before, after] = [
    throughEntry('PreToolUse', tool),
    throughEntry('PostToolUse', { ...tool, tool_response: output }),
  ];
  scratch.run(executable, ['run', '--provider', 'claude'], createCall(scratch, 'UserPromptSubmit').input);
  await warmUp(before);
  await warmUp(after);
  const times = timeInterleaved({ before, after, lefthook: createLefthookJob() }, 200);
  stopWorker(scratch);
  return [
    compare('An ordinary command under the three guards, against `lefthook run`', times.before, times.lefthook, 0.35),
    compare('Its result, against `lefthook run`', times.after, times.lefthook, 0.35),
  ];
}

function benchCallsThatNeedGit(): Finding[] {
  const scratch = createProject(100_000, 50);
  let round = 0;
  const prompt: Subject = {
    ...createCall(scratch, 'UserPromptSubmit', { prompt: 'Go on.' }),
    prepare: () => editFiles(scratch, 50, `round ${++round}`),
    verify() {
      const [latest] = JSON.parse(scratch.run(executable, ['checkpoint', 'list', '--limit', '1', '--json']));
      if (latest.files.length !== 50 || latest.reason !== 'before a prompt') throw new Error('it took no checkpoint');
    },
  };
  const discard = {
    ...createCall(scratch, 'PreToolUse', { tool_name: 'Bash', tool_input: { command: 'git reset --hard' } }),
    expect: '"ask"',
  };
  const status: Subject = { scratch, command: ['git', 'status'], expect: 'modified:' };
  const times = timeInterleaved({ prompt, discard, status, cold: createColdGuard() }, 15);
  const allow = (guards: number, statuses: number): number[] =>
    times.cold.map((time, index) => guards * time + statuses * (times.status[index] ?? Number.NaN));
  return [
    compare(
      '`git reset --hard` among 100,000 files, against two cold guards and `git status`',
      times.discard,
      allow(2, 1),
      1,
    ),
    compare(
      'A prompt with 50 changed files, against `git status` twice and a cold guard',
      times.prompt,
      allow(1, 2),
      1,
    ),
    {
      name: 'That prompt, peak memory',
      value: measurePeakMegabytes(prompt),
      target: 150,
      unit: ' MB',
      detail: 'resident',
    },
  ];
}

function createProject(files: number, changed: number): Scratch {
  const scratch = createScratch({ providers: ['claude'], use: ['protect-work', 'protect-secrets', 'protect-hooks'] });
  editFiles(scratch, files, 'committed');
  scratch.write('.gitignore', '.env\n');
  scratch.write('.env', `API_KEY=${'k3y'.repeat(8)}\nPORT=3000\n`);
  scratch.run('git', ['add', '-A']);
  scratch.run('git', ['commit', '-q', '--no-verify', '-m', 'First']);
  editFiles(scratch, changed, 'uncommitted');
  return scratch;
}

function editFiles({ write }: Scratch, count: number, text: string): void {
  for (let index = 0; index < count; index++)
    write(`src/module-${index % 1000}/file-${index}.ts`, `// ${index} ${text}\n`);
}
