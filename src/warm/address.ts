// Where a worker is: `warm/<key of the executable>/address.sh` names a directory of FIFOs beside it.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent, writeFileAtomically } from '../system/files.ts';
import { hashedName } from '../system/hash.ts';
import { statePath } from '../system/paths.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';
import { quoteForShell } from '../system/text.ts';

/** A launcher uses only a worker of its own version. Never reuse a number, since older launchers may still be installed. */
export const protocolVersion = 3;
export const addressName = 'address.sh';

export interface Address {
  /** The name of the worker's own directory. */
  id: string;
  worker: ProcessIdentity;
  /** The variables that a caller must send. */
  variables: readonly string[];
  /** Where `head` is, since an entry needs no PATH. */
  head: string;
}

export function workerKey(executable: string): string {
  return hashedName(executable).slice(0, 16);
}

/** Identifies the executable's file, and changes when that is replaced. It leaves out ctime, which a new hard link moves. */
export function readBuildIdentity(path = process.execPath): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.dev}:${stats.ino}:${stats.size}:${stats.mtimeMs}` : 'gone';
}

export function workerHome(): string {
  return statePath('warm', workerKey(process.execPath));
}

/** Present from a call's attempt to start a worker until that worker is ready. */
export function startMarkPath(home: string): string {
  return join(home, 'starting');
}

/** The worker holds this FIFO open, and keeps its modification time a few seconds ahead of the clock. */
export function leasePath(home: string, id: string): string {
  return join(home, id, 'lease');
}

export function addressPath(home: string): string {
  return join(home, addressName);
}

/** Writes the address as shell for the launcher to source. Its `read` would take a system call for each byte. */
export function writeAddress(home: string, { id, worker, variables, head }: Address): void {
  const fields = variables.map((name) => `"${name}\${${name}+=$${name}}"`).join(' ');
  const script = `ah_id=${id} ah_pid=${worker.pid} ah_started='${worker.started}' ah_head=${quoteForShell(head)}
ah_send_heading() { printf '%s\\000' "$@" ${fields} ''; }
ah_protocol=${protocolVersion}
`;
  writeFileAtomically(addressPath(home), script, 0o600);
}

export function readAddress(home: string): Pick<Address, 'id' | 'worker'> | undefined {
  const script = readTextIfPresent(addressPath(home)) ?? '';
  const [, id, pid, started] = /^ah_id=(\w+) ah_pid=(\d+) ah_started='([^']+)'/.exec(script) ?? [];
  return id && started ? { id, worker: { pid: Number(pid), started } } : undefined;
}
