import { closeSync, constants, fstatSync, openSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { limit, MiB } from './limits.ts';
import { makePrivateDirectory, statePath } from './paths.ts';
import { writeFully } from './stdio.ts';

type LogName = 'async' | 'debug';

// Without O_NONBLOCK, a FIFO in the log's place would hold the hook for ever.
const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Opens a log in the state directory, and rotates it when full. Undefined when it cannot be written, which stops no work. */
export function openLog(name: LogName): number | undefined {
  try {
    const path = join(makePrivateDirectory(statePath('logs')), `${name}.log`);
    const descriptor = openSync(path, flags, 0o600);
    const { size, ino } = fstatSync(descriptor);
    if (size < limit('asyncLogBytes', 5 * MiB)) return descriptor;
    closeSync(descriptor);
    // Another process may have rotated it already, and its fresh log must not replace the old one.
    if (statSync(path, { throwIfNoEntry: false })?.ino === ino) renameSync(path, `${path}.1`);
    return openSync(path, flags, 0o600);
  } catch {
    return undefined;
  }
}

/** Appends text to a log, after the time and our pid. */
export function appendToLog(name: LogName, text: string): void {
  const descriptor = openLog(name);
  if (descriptor === undefined) return;
  try {
    writeFully(descriptor, `${new Date().toISOString()} ${process.pid} ${text}`);
  } catch {
    // A full disk, like any unwritable log, stops no work.
  } finally {
    closeSync(descriptor);
  }
}
