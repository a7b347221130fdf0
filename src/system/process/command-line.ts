import { readFileSync, readlinkSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { hasProcFiles, type ProcessInfo } from './processes.ts';
import { askPs } from './ps.ts';

export interface CommandLine {
  executable: string;
  args: string[];
  /** False where the system joins the arguments with spaces, so that words of a prompt can pass for flags. */
  isExact: boolean;
}

/** Reads how a process was started. Undefined for one that is gone, or that is not ours to look at. */
export function readCommandLine(info: ProcessInfo): CommandLine | undefined {
  try {
    return hasProcFiles() ? readFromProc(info) : readFromPs(info);
  } catch {
    return undefined;
  }
}

function readFromProc({ pid, name }: ProcessInfo): CommandLine {
  const [first = '', ...args] = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1);
  const isNamesake = (path: string): boolean => basename(path).slice(0, 15) === name;
  // A script counts as the executable. Its process has the script's name, but the interpreter comes first.
  if (args[0] !== undefined && isNamesake(args[0]) && !isNamesake(first)) {
    return { executable: resolve(readlinkSync(`/proc/${pid}/cwd`), args[0]), args: args.slice(1), isExact: true };
  }
  // Linux adds " (deleted)" when an upgrade has replaced the file under a running program.
  return { executable: readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, ''), args, isExact: true };
}

function readFromPs({ pid }: ProcessInfo): CommandLine {
  const executable = askPs(pid, ['comm']);
  return { executable, args: askPs(pid, ['args']).slice(executable.length).split(' ').filter(Boolean), isExact: false };
}
