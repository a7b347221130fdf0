// A built-in guard is a function inside the executable. What it does on an ordinary tool call must get by with reading
// files and the store, so that the warm worker can answer. It reaches anything heavier with `import()`.

import type { Globs } from '../config/config.ts';
import type { WorktreeStatus } from '../git/changes/status.ts';
import type { Workspace } from '../git/workspace.ts';
import type { HookEvent } from '../protocol/event.ts';
import type { Verdict } from '../protocol/verdict.ts';
import type { Provider, ProviderCall } from '../providers/provider.ts';
import type { FileCall } from '../shell/effects/touched-files.ts';
import type { OptionalStore } from '../store/optional-store.ts';

export type Guard = (call: GuardCall) => Verdict | Promise<Verdict>;

export interface GuardCall {
  event: HookEvent;
  workspace: Workspace;
  /** The hook's `with`, over the table's defaults. A list of globs is a `Globs`. */
  options: Readonly<Record<string, unknown>>;
  /** Whether the hook's `files` and `exclude` leave this path to it: relative to the root, or absolute if outside. */
  covers(path: string): boolean;
  /** All that is uncommitted. It runs `git status`, once for the whole event, and throws if that fails. */
  readStatus(): WorktreeStatus;
  /** Those of the paths that an option's globs match. They are named as for `covers`. */
  filter(globs: Globs, paths: readonly string[]): string[];
  /** Absent on git's events, and under a typed `run` or `test`. */
  agent?: AgentCall;
}

/** The part of a call that comes from the hook's config. */
export type GuardSettings = Pick<GuardCall, 'options' | 'covers' | 'filter'>;

/** The tool call to judge: the agent's own, or one that a person has typed. */
export function readToolCall({ agent, event }: GuardCall): FileCall {
  return agent?.call ?? { ...event, paths: event.files };
}

export interface AgentCall {
  provider: Provider;
  call: ProviderCall;
  /** The session's key in the store. */
  session: string;
  store: OptionalStore;
}
