// The files that a worker makes when it starts, and takes away when it leaves.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { limit } from '../system/limits.ts';
import { findProgram, systemFirstPath } from '../system/process/find-program.ts';
import { makeFifos } from '../system/process/output-pipe.ts';
import { readProcess } from '../system/process/processes.ts';
import {
  type Address,
  addressPath,
  leasePath,
  readAddress,
  startMarkPath,
  workerHome,
  writeAddress,
} from './address.ts';
import { holdFifo, listSlotFifos } from './slots.ts';

export interface Premises {
  id: string;
  directory: string;
  /** Tells callers where to find us, and which variables to bring. */
  publish(variables: readonly string[]): void;
  /** False when the directory has been removed, or another worker has taken over. */
  isPublished(): boolean;
  renewLease(): void;
  vacate(): void;
}

export function leaseMs(): number {
  return limit('warmLeaseMs', 3000);
}

export function createPremises(): Premises {
  const home = workerHome();
  const worker = readProcess(process.pid);
  if (!worker) throw new Error('cannot identify this process');
  const id = `${Date.now().toString(36)}_${process.pid}`;
  const directory = join(home, id);
  const head = findProgram('head', systemFirstPath());
  if (!head) throw new Error('cannot find head');
  const address: Omit<Address, 'variables'> = { id, worker, head };
  for (const earlier of readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    rmSync(join(home, earlier.name), { recursive: true, force: true, maxRetries: 3 });
  }
  // Not recursive: a state directory that has just been removed must not come back.
  mkdirSync(directory, { mode: 0o700 });
  makeFifos([leasePath(home, id), ...listSlotFifos(directory)]);
  holdFifo(leasePath(home, id));
  const isPublished = (): boolean => readAddress(home)?.id === id && existsSync(leasePath(home, id));
  return {
    id,
    directory,
    isPublished,
    publish(variables) {
      writeAddress(home, { ...address, variables });
      rmSync(startMarkPath(home), { force: true });
    },
    renewLease() {
      const until = new Date(Date.now() + leaseMs());
      utimesSync(leasePath(home, id), until, until);
    },
    vacate() {
      if (readAddress(home)?.id === id) rmSync(addressPath(home), { force: true });
      try {
        rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
        rmdirSync(home);
      } catch {
        // A successor has moved in, and clears away whatever is left.
      }
    },
  };
}
