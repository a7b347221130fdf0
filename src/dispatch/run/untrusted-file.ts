import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { debugError } from '../../system/debug.ts';
import { errorCode } from '../../system/errors.ts';

/** Reads a path that the agent controls, if it is a regular file. A link could lead to a secret, and a FIFO hang. */
export function readUntrustedFile<Value>(path: string, read: (descriptor: number) => Value): Value | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') debugError(`opening ${path}`, error);
    return undefined;
  }
  try {
    return fstatSync(descriptor).isFile() ? read(descriptor) : undefined;
  } finally {
    closeSync(descriptor);
  }
}
