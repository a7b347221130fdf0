// Where a worker is: `warm/<key of the executable>/address` names a directory of FIFOs beside it.
import { join } from 'node:path';
import { readFileIfPresent, writeFileAtomically } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { statePath } from '../../system/paths.ts';
import type { ProcessIdentity } from '../../system/processes.ts';

/** A launcher leaves alone a worker that speaks another version. */
export const protocolVersion = 1;

export interface Address {
  /** The name of the worker's own directory. */
  id: string;
  worker: ProcessIdentity;
  /** The variables that a caller must send. */
  variables: readonly string[];
  /** Where `head` and `tr` are, since an entry needs no PATH. */
  tools: readonly string[];
}

export function workerKey(executable: string): string {
  return hashedName(executable).slice(0, 16);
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
  return join(home, 'address');
}

/** Lines, for the shell's `read`. */
export function writeAddress(home: string, { id, worker, variables, tools }: Address): void {
  const lines = [`${protocolVersion} ${id} ${worker.pid} ${worker.started}`, variables.join(' ')];
  writeFileAtomically(addressPath(home), `${[...lines, ...tools].join('\n')}\n`, 0o600);
}

export function readAddress(home: string): Pick<Address, 'id' | 'worker'> | undefined {
  const [, id, pid, started] =
    /^\d+ (\w+) (\d+) (.+)/.exec(readFileIfPresent(addressPath(home))?.toString() ?? '') ?? [];
  return id && started ? { id, worker: { pid: Number(pid), started } } : undefined;
}
