// A git hook in an agent's sandbox can write to the git directory, but can start nothing that lasts. It leaves a note
// there for the session's next hook, which runs outside. A note names a hook, and what runs is that hook as approved.

import { existsSync, readdirSync, readFileSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { hookKey } from '../../../config/config.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { unlessMissing, writePrivateFile } from '../../../system/files.ts';
import { hashedName } from '../../../system/hash.ts';
import type { HookJob } from '../hook-job.ts';

const keptMs = 7 * 86_400_000;

export function deferHookJob({ selection, context }: HookJob, session: string): void {
  const { hook, deleted, misnamed = [] } = selection;
  const files = [...selection.files, ...misnamed];
  const { event, workspace, args, stdin, commit, commits, branch } = context;
  const note = { hook: hookKey(hook), event: event.event, root: workspace.root, files, deleted, args, commit, branch };
  const name = `${Date.now()}.${process.hrtime.bigint()}.${hashedName(session)}`;
  writePrivateFile(
    join(noteDirectory(workspace), name),
    JSON.stringify({ ...note, commits, stdin: stdin?.toString() }),
  );
}

/** Removes the session's notes, oldest first, and gives the job that each asks for. */
export async function* takeDeferredJobs(workspace: Workspace, session: string): AsyncGenerator<HookJob> {
  const directory = noteDirectory(workspace);
  if (!existsSync(directory)) return;
  for (const name of readdirSync(directory).sort()) {
    const path = join(directory, name);
    if (Number.parseInt(name, 10) < Date.now() - keptMs) rmSync(path, { force: true });
    const text = name.endsWith(hashedName(session)) ? unlessMissing(() => claimNote(path)) : undefined;
    if (text !== undefined) yield* (await import('./read-note.ts')).readNote(text, workspace);
  }
}

/** Reads a note and removes it. If two hooks try at once, the removal fails for one, so only the other starts the job. */
function claimNote(path: string): string {
  const text = readFileSync(path, 'utf8');
  unlinkSync(path);
  return text;
}

function noteDirectory({ commonDirectory }: Workspace): string {
  return join(commonDirectory, 'agenthooks', 'deferred');
}
