import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { errorCode } from '../errors.ts';
import { askPs } from './ps.ts';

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

/**
 * What looking at a pid found. A zombie is `gone`. `hidden` is a pid in use that cannot be looked at, as from inside a
 * macOS sandbox.
 */
type Lookup = ProcessInfo | 'gone' | 'hidden';

const unknownStart = '?';

/** False on macOS, where `ps` has to be asked instead. */
export function hasProcFiles(): boolean {
  return existsSync('/proc/self/stat');
}

/** Looks at a process. Undefined if it is gone or hidden, so use `isAlive` to tell whether it lives. */
export function readProcess(pid: number): ProcessInfo | undefined {
  const found = lookUp(pid);
  return typeof found === 'string' ? undefined : found;
}

/**
 * The identity of the process that has this pid now. If it is gone, the identity matches no process. If it is hidden,
 * it matches any with that pid.
 */
export function identify(pid: number): ProcessIdentity {
  const found = lookUp(pid);
  return { pid, started: found === 'gone' ? '' : found === 'hidden' ? unknownStart : found.started };
}

/** True unless it is known to be gone. Without a start time, any process with that pid counts. */
export function isAlive({ pid, started = unknownStart }: { pid: number; started?: string }): boolean {
  const found = started === '' ? 'gone' : lookUp(pid);
  if (typeof found === 'string') return found === 'hidden';
  return started === unknownStart || started === found.started;
}

/**
 * True only if this very process can be seen. Ask before sending a signal, which must never reach another that has
 * taken over the pid.
 */
export function isSurelyAlive({ pid, started }: ProcessIdentity): boolean {
  return readProcess(pid)?.started === started;
}

/** This process's ancestors, its parent first. */
export function* ancestors(): Generator<ProcessInfo> {
  for (let current = readProcess(process.ppid); current; current = readProcess(current.parent)) yield current;
}

/**
 * Whether any process has this pid, even a zombie. It needs no program and no file, so it also answers in a sandbox.
 */
export function isPidInUse(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

function lookUp(pid: number): Lookup {
  if (!(pid > 0)) return 'gone';
  const usesProcFiles = hasProcFiles();
  try {
    return usesProcFiles ? readFromProc(pid) : readFromPs(pid);
  } catch (error) {
    if (usesProcFiles && errorCode(error) === 'ENOENT') return 'gone';
    return isPidInUse(pid) ? 'hidden' : 'gone';
  }
}

let bootId: string | undefined;

function readFromProc(pid: number): Lookup {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The name is in parentheses, and may itself hold spaces and parentheses.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  if (fields[0] === 'Z' || fields[0] === 'X') return 'gone';
  // The start time counts from boot, so the boot's id goes with it.
  bootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
  const name = stat.slice(stat.indexOf('(') + 1, nameEnd);
  return { pid, started: `${bootId}:${fields[19]}`, parent: Number(fields[1]), name };
}

function readFromPs(pid: number): Lookup {
  const line = askPs(pid, ['state', 'ppid', 'lstart', 'comm']);
  const [, parent, started, program] = /^\S+\s+(\d+)\s+(.{24})\s+(.*)/.exec(line) ?? [];
  if (line.startsWith('Z')) return 'gone';
  return started && program ? { pid, started, parent: Number(parent), name: basename(program) } : 'hidden';
}
