// Turns a deferred job's note back into the job. A sandboxed agent could have written the note, so none of it is trusted.
import { resolve } from 'node:path';
import { z } from 'zod';
import { hookKey } from '../../../config/config.ts';
import { findWorktree, type Workspace } from '../../../git/workspace.ts';
import type { HookEvent } from '../../../protocol/event.ts';
import { gitEvents } from '../../../protocol/event-names.ts';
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

export function readNote(text: string, { commonDirectory }: Workspace): HookJob[] {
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
