import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { compare, type Finding, timeInterleaved } from './measure.ts';
import { createScratch, executable } from './scratch.ts';

export function benchStop(fileCount = 100_000): Finding[] {
  const gate = { on: 'stop', files: '*.ts', run: 'false' };
  const scratch = createScratch({ providers: ['claude'], hooks: { gate } });
  for (let index = 0; index < fileCount; index++) scratch.write(`data/${Math.floor(index / 100)}/${index}.csv`, '');
  const args = ['run', '--provider', 'claude'] as const;
  const payload = (native: string): string =>
    JSON.stringify({ session_id: 'bench', cwd: scratch.root, hook_event_name: native });
  const prompt = (): void => void scratch.run(executable, args, payload('UserPromptSubmit'));
  const state = join(scratch.home, '.local', 'state', 'agenthooks');
  const stop = {
    scratch,
    command: [executable, ...args] as const,
    input: payload('Stop'),
    prepare: prompt,
    expect: '{}',
  };
  // The listing is larger than what the timer collects.
  const status = { scratch, command: ['sh', '-c', 'git status --porcelain -uall > /dev/null'] as const };
  const times = timeInterleaved({ stop, status }, 20);
  const databaseFiles = readdirSync(state).filter((name) => name.startsWith('state.db'));
  const bytes = databaseFiles.reduce((sum, name) => sum + statSync(join(state, name)).size, 0);
  const name = `a stop among ${fileCount.toLocaleString('en')} untracked files that no glob covers`;
  return [
    compare(`${name}, against \`git status -uall\``, times.stop, times.status, 2),
    {
      name: 'the state database after those stops',
      value: bytes / 1e6,
      target: 1,
      unit: ' MB',
      detail: 'with its log',
    },
  ];
}
