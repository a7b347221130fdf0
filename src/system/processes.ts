import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

/** Pids are reused, so a process is its pid together with its start time. */
export interface ProcessIdentity {
  pid: number;
  /** Opaque; compare for equality only. */
  started: string;
}

export interface ProcessInfo extends ProcessIdentity {
  parent: number;
  /** The program's name. Linux cuts it to 15 characters. */
  name: string;
}

/** Undefined for a process that is gone, a zombie included. */
export function readProcess(pid: number): ProcessInfo | undefined {
  try {
    return process.platform === 'linux' ? readFromProc(pid) : readFromPs(pid);
  } catch {
    return undefined;
  }
}

/** A process that has already gone gets an identity that matches none. */
export function identify(pid: number): ProcessIdentity {
  return { pid, started: readProcess(pid)?.started ?? '' };
}

export function isAlive({ pid, started }: ProcessIdentity): boolean {
  return readProcess(pid)?.started === started;
}

/** Our parent first. */
export function* ancestors(): Generator<ProcessInfo> {
  for (let current = readProcess(process.ppid); current; current = readProcess(current.parent)) yield current;
}

let bootId: string | undefined;

function readFromProc(pid: number): ProcessInfo | undefined {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The name is in parentheses, and may itself hold spaces and parentheses.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  if (fields[0] === 'Z' || fields[0] === 'X') return undefined;
  // The start time counts from boot.
  bootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
  const name = stat.slice(stat.indexOf('(') + 1, nameEnd);
  return { pid, started: `${bootId}:${fields[19]}`, parent: Number(fields[1]), name };
}

function readFromPs(pid: number): ProcessInfo | undefined {
  if (pid === 0) return undefined;
  const line = process
    .getBuiltinModule('node:child_process')
    .execFileSync('/bin/ps', ['-o', 'state=,ppid=,lstart=,comm=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
  const [, state, parent, started, program] = /^\s*(\S+)\s+(\d+)\s+(.{24})\s+(.*)/.exec(line) ?? [];
  if (!started || !program || state?.startsWith('Z')) return undefined;
  return { pid, started, parent: Number(parent), name: basename(program) };
}
