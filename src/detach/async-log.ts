import { closeSync, constants, fstatSync, openSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { limit, MiB } from '../system/limits.ts';
import { makePrivateDirectory, statePath } from '../system/paths.ts';
import { writeFully } from '../system/stdio.ts';

// Without O_NONBLOCK, a FIFO in the log's place would hold the hook for ever.
const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Undefined when the log cannot be written, which must stop no work. */
export function openAsyncLog(): number | undefined {
  try {
    const path = join(makePrivateDirectory(statePath('logs')), 'async.log');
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

/** `message` must hold no payload and no environment value. `output` is what a hook printed. */
export function logAsync(kind: string, message: string, output = ''): void {
  const descriptor = openAsyncLog();
  if (descriptor === undefined) return;
  try {
    writeFully(descriptor, `${new Date().toISOString()} ${process.pid} ${kind}: ${message}\n${output}`);
  } catch {
    // A full disk, like any unwritable log, stops no work.
  } finally {
    closeSync(descriptor);
  }
}
