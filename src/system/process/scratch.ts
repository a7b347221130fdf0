import { closeSync, mkdirSync, openSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { debugError } from '../debug.ts';
import { makePrivateDirectory, statePath } from '../paths.ts';

/**
 * Calls `make` with a source of fresh paths, for things that are unlinked as soon as they are open. If that fails in
 * the state directory, it is called again for the temporary one: gates must also run in an agent's sandbox, where the
 * state is read-only, and when its disk or quota is full.
 */
export function makeScratch<Made>(make: (freshPath: () => string) => Made): Made {
  const makeIn = (directory: string): Made =>
    make(() => join(directory, `agenthooks-${process.pid}-${process.hrtime.bigint()}`));
  try {
    return makeIn(makePrivateDirectory(statePath('scratch')));
  } catch (error) {
    debugError('making a scratch file in the state directory', error);
    return makeIn(process.getBuiltinModule('node:os').tmpdir());
  }
}

/** A new private folder, which the caller removes. */
export function makeScratchFolder(): string {
  return makeScratch((freshPath) => {
    const folder = freshPath();
    mkdirSync(folder, { mode: 0o700 });
    return folder;
  });
}

/**
 * A descriptor, at offset 0, of a private file that has no name. As a child's stdin it never blocks the writer, and
 * unlike Node's socket pairs it works in agents' sandboxes and can be opened as /dev/stdin.
 */
export function openUnnamedFile(...contents: readonly (string | Uint8Array)[]): number {
  return makeScratch((freshPath) => fillUnnamedFile(freshPath(), contents));
}

function fillUnnamedFile(path: string, contents: readonly (string | Uint8Array)[]): number {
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
