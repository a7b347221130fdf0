// A call in an agent's sandbox can write to the git directory, but not to the state, and can start nothing that lasts.
// It leaves a note there for a later call that runs outside. Anything in the sandbox can write one, so none is trusted.
import { existsSync, readdirSync, readFileSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing, writePrivateFile } from '../../system/files.ts';
import type { Workspace } from '../workspace.ts';

/** The addressee of the notes that any call may take to the log. */
export const toLog = 'log';

const keptMs = 7 * 86_400_000;

export function leaveNote(workspace: Workspace, addressee: string, note: object, at = Date.now()): void {
  writePrivateFile(
    join(noteDirectory(workspace), `${at}.${process.hrtime.bigint()}.${addressee}`),
    JSON.stringify(note),
  );
}

/** The paths of the notes, oldest first. Those that nobody has taken in time are removed. */
export function listNotes(workspace: Workspace): string[] {
  const directory = noteDirectory(workspace);
  if (!existsSync(directory)) return [];
  return readdirSync(directory)
    .sort()
    .flatMap((name) => {
      if (!(Number.parseInt(name, 10) < Date.now() - keptMs)) return join(directory, name);
      rmSync(join(directory, name), { force: true });
      return [];
    });
}

/** Removes an addressee's notes one by one, and gives each text. If two calls try at once, only one can remove it. */
export function* takeNotes(workspace: Workspace, addressee: string): Generator<string> {
  for (const path of listNotes(workspace).filter((each) => each.endsWith(addressee)))
    yield* unlessMissing(() => {
      const text = readFileSync(path, 'utf8');
      unlinkSync(path);
      return [text];
    }) ?? [];
}

function noteDirectory({ commonDirectory }: Workspace): string {
  return join(commonDirectory, 'agenthooks', 'deferred');
}
