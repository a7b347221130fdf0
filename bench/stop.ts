import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createCall } from './agent-call.ts';
import { compare, type Finding, timeInterleaved } from './measure.ts';
import { createScratch, executable } from './scratch.ts';
import { stateOf } from './state.ts';

const fileCount = 100_000;

export function benchStop(): Finding[] {
  const gate = { on: 'stop', files: '*.ts', run: 'false' };
  const scratch = createScratch({ providers: ['claude'], hooks: { gate } });
  for (let index = 0; index < fileCount; index++) scratch.write(`data/${Math.floor(index / 100)}/${index}.csv`, '');
  const prompt = createCall(scratch, 'UserPromptSubmit');
  const prepare = (): void => void scratch.run(executable, prompt.command.slice(1), prompt.input);
  const stop = { ...createCall(scratch, 'Stop'), prepare };
  const state = stateOf(scratch);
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
