import { readFileSync, readlinkSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { ProcessInfo } from './processes.ts';

export interface CommandLine {
  executable: string;
  args: string[];
  /** False where the system joins the arguments with spaces, so that words of a prompt can pass for flags. */
  isExact: boolean;
}

/** Undefined for a process that is gone, or that is not ours to look at. */
export function readCommandLine(info: ProcessInfo): CommandLine | undefined {
  try {
    return process.platform === 'linux' ? readFromProc(info) : readFromPs(info);
  } catch {
    return undefined;
  }
}

function readFromProc({ pid, name }: ProcessInfo): CommandLine {
  const [first = '', ...args] = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1);
  const isNamesake = (path: string): boolean => basename(path).slice(0, 15) === name;
  // A script's process has the script's name, and its interpreter's executable.
  if (args[0] !== undefined && isNamesake(args[0]) && !isNamesake(first)) {
    return { executable: resolve(readlinkSync(`/proc/${pid}/cwd`), args[0]), args: args.slice(1), isExact: true };
  }
  // An upgrade replaces the file under a running program.
  return { executable: readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, ''), args, isExact: true };
}

function readFromPs({ pid }: ProcessInfo): CommandLine {
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  const read = (column: string): string =>
    execFileSync('/bin/ps', ['-ww', '-o', `${column}=`, '-p', String(pid)], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    }).trim();
  const executable = read('comm');
  return { executable, args: read('args').slice(executable.length).split(' ').filter(Boolean), isExact: false };
}
