import { accessSync, closeSync, constants, openSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateDirectory, statePath } from './paths.ts';

/** A fresh name for something that is unlinked as soon as it is open. */
export function scratchPath(): string {
  return join(scratchDirectory(), `agenthooks-${process.pid}-${process.hrtime.bigint()}`);
}

/**
 * A descriptor, at offset 0, of a private file that has no name. As a child's stdin it never blocks the writer, and
 * unlike Node's socket pairs it works in agents' sandboxes and can be opened as /dev/stdin.
 */
export function openUnnamedFile(...contents: readonly (string | Uint8Array)[]): number {
  const path = scratchPath();
  const descriptor = openSync(path, 'wx+', 0o600);
  try {
    unlinkSync(path);
    let start = 0;
    for (const content of contents) {
      const bytes = typeof content === 'string' ? Buffer.from(content) : content;
      for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done, undefined, start + done);
      start += bytes.length;
    }
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

function scratchDirectory(): string {
  try {
    const directory = makePrivateDirectory(statePath('scratch'));
    accessSync(directory, constants.W_OK);
    return directory;
  } catch {
    // In an agent's sandbox our state is read-only, and gates must still run.
    return process.getBuiltinModule('node:os').tmpdir();
  }
}
