// A git hook in an agent's sandbox can write to the git directory, but can start nothing that lasts. It leaves a note
// there for the session's next hook, which runs outside. A note names a hook, and what runs is that hook as approved.

import { existsSync, readdirSync, readFileSync, rmSync, unlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { hookKey } from '../../../config/config.ts';
import { findWorktree, type Workspace } from '../../../git/workspace.ts';
import type { HookEvent } from '../../../protocol/event.ts';
import { gitEvents } from '../../../protocol/event-names.ts';
import { unlessMissing, writePrivateFile } from '../../../system/files.ts';
import { hashedName } from '../../../system/hash.ts';
import { isInside } from '../../../system/paths.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { isBackgroundHook, selectHooks } from '../../match/select-hooks.ts';
import type { HookJob } from '../hook-job.ts';
import { followRebase } from '../review/event-commits.ts';

const noteSchema = z.object({
  hook: z.string(),
  event: z.enum(gitEvents),
  root: z.string(),
  files: z.array(z.string()),
  deleted: z.array(z.string()),
  args: z.optional(z.array(z.string())),
  stdin: z.optional(z.string()),
  commit: z.optional(z.string().check(z.regex(/^[0-9a-f]*$/))),
  commits: z.optional(z.array(z.string().check(z.regex(/^[0-9a-f]+$/)))),
  branch: z.optional(z.string()),
});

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
export function* takeDeferredJobs(workspace: Workspace, session: string): Generator<HookJob> {
  const directory = noteDirectory(workspace);
  if (!existsSync(directory)) return;
  for (const name of readdirSync(directory).sort()) {
    const path = join(directory, name);
    if (Number.parseInt(name, 10) < Date.now() - keptMs) rmSync(path, { force: true });
    const text = name.endsWith(hashedName(session)) ? unlessMissing(() => claimNote(path)) : undefined;
    if (text !== undefined) yield* readNote(text, workspace);
  }
}

/** Reads a note and removes it. If two hooks try at once, the removal fails for one, so only the other starts the job. */
function claimNote(path: string): string {
  const text = readFileSync(path, 'utf8');
  unlinkSync(path);
  return text;
}

function readNote(text: string, { commonDirectory }: Workspace): HookJob[] {
  const note = noteSchema.safeParse(JSON.parse(text)).data;
  if (!note) throw new Error('the note that a git hook left for it is malformed');
  const workspace = findWorktree(note.root);
  if (workspace?.commonDirectory !== commonDirectory) throw new Error('its worktree is gone');
  const { root } = workspace;
  const { args, stdin, commit, commits, branch } = note;
  const event: HookEvent = {
    ...{ provider: 'git', event: note.event, native: note.event, session: { id: '' } },
    ...{ cwd: root, root, files: [], raw: { args, stdin } },
  };
  const hooks = followRebase(loadConfigInForce(workspace).hooks, note.event, args).filter(
    (hook) => isBackgroundHook(hook) && hookKey(hook) === note.hook,
  );
  const keepInside = (paths: string[]): string[] => paths.filter((path) => isInside(root, resolve(root, path)));
  const selections = selectHooks(hooks, event, () => ({
    files: keepInside(note.files),
    deleted: keepInside(note.deleted),
  }));
  return selections.map((selection) => ({
    selection,
    context: { event, workspace, args, stdin, commit, commits, branch },
  }));
}

function noteDirectory({ commonDirectory }: Workspace): string {
  return join(commonDirectory, 'agenthooks', 'deferred');
}
