// The notes by which a git hook in an agent's sandbox asks the session's next hook for a job. A note names a hook, and
// what runs is that hook as approved.

import { hookKey } from '../../../config/config.ts';
import { leaveNote, takeNotes } from '../../../git/repository/deferred-notes.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { hashedName } from '../../../system/hash.ts';
import type { HookJob } from '../hook-job.ts';

export function deferHookJob({ selection, context }: HookJob, session: string): void {
  const { hook, deleted, misnamed = [] } = selection;
  const files = [...selection.files, ...misnamed];
  const { event, workspace, args, stdin, commit, commits, branch } = context;
  const note = { hook: hookKey(hook), event: event.event, root: workspace.root, files, deleted, args, commit, branch };
  leaveNote(workspace, hashedName(session), { ...note, commits, stdin: stdin?.toString() });
}

/** Removes the session's notes, oldest first, and gives the job that each asks for. */
export async function* takeDeferredJobs(workspace: Workspace, session: string): AsyncGenerator<HookJob> {
  for (const text of takeNotes(workspace, hashedName(session)))
    yield* (await import('./read-note.ts')).readNote(text, workspace);
}
