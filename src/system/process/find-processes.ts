import { readdirSync } from 'node:fs';
import { readCommandLine } from './command-line.ts';
import { hasProcFiles, type ProcessInfo, readProcess } from './processes.ts';

/** The processes whose arguments end with these words, which must be free of regular-expression syntax. */
export function findProcesses(lastWords: string): ProcessInfo[] {
  const candidates = hasProcFiles() ? readdirSync('/proc') : askPgrep(lastWords);
  return candidates
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => readProcess(Number(pid)) ?? [])
    .filter((each) => readCommandLine(each)?.args.join(' ').endsWith(lastWords));
}

function askPgrep(words: string): string[] {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return spawnSync('/usr/bin/pgrep', ['-f', '--', words], { encoding: 'utf8' }).stdout?.split('\n') ?? [];
}
