// Turns a note back into a row of the log. A sandboxed agent could have written the note, so none of it is trusted.
import { z } from 'zod';
import { findWorktree, type Workspace } from '../../git/workspace.ts';
import type { Firing } from '../../store/firings.ts';
import { debugError } from '../../system/debug.ts';

const text = z.string().max(4096);
const count = z.int().min(0);
const decision = z.optional(z.enum(['allow', 'ask', 'deny']));
const [optionalText, flag] = [z.optional(text), z.optional(z.boolean())];

const hookSchema = z.object({
  ...{ name: text, status: text, durationMs: count, savedMs: z.optional(count), decision },
  ...{ cause: optionalText, reason: optionalText, output: optionalText },
});

const firingSchema = z.object({
  ...{ at: count, provider: text, event: text, native: text, root: text, session: optionalText },
  subagent: z.optional(z.object({ id: text, type: text })),
  ...{ tool: optionalText, command: optionalText, paths: z.optional(z.array(text)), decision, reason: optionalText },
  ...{ durationMs: count, hooks: z.array(hookSchema), notes: z.array(text) },
  ...{ isDenied: flag, hasFailed: flag },
});

/** Undefined for a note that is malformed, from the future, or about another clone. */
export function readFiringNote(note: string, { commonDirectory }: Workspace): Firing | undefined {
  try {
    const firing = firingSchema.parse(JSON.parse(note));
    const owner = findWorktree(firing.root)?.commonDirectory ?? commonDirectory;
    return firing.at <= Date.now() && owner === commonDirectory ? firing : undefined;
  } catch (error) {
    debugError('reading a note for the log', error);
    return undefined;
  }
}
