import type { ConfiguredHook, Layers } from '../../config/config.ts';
import type { SessionPlace } from '../../sessions/turn/changed-files.ts';
import type { Selection } from '../match/select-hooks.ts';
import type { RunContext } from '../run/context.ts';

/** One run of a background hook: all that its worker needs, as it was when the event fired. */
export interface HookJob {
  selection: Selection;
  context: Pick<RunContext, 'event' | 'workspace' | 'args' | 'stdin' | 'commit' | 'branch'> & {
    /** What a review is of, oldest first. Absent where it is of the worktree. */
    commits?: string[];
  };
  /** Someone typed the command and waits for it. A review then takes its commits even if it has seen them. */
  isTyped?: boolean;
  /** Where an `agent` hook finds its agent, if not in the approved config. */
  layers?: Layers;
  /** On a stop: the session's changes that the hook has covered, if it passes. */
  covers?: SessionPlace & { sequence: number };
}

/** Whose job it is, and what it starts from. */
export interface HookJobOrigin {
  /** The key of the session that owns it. */
  session: string;
  /** For a git hook, the key of the conversation that ran git. */
  target?: string;
  env: NodeJS.ProcessEnv;
  concurrency: number;
}

/** Whether a result goes to the session, by the hook's `relay` key. */
export function isResultWanted(
  { verbose, relay = verbose ? 'always' : 'failure' }: ConfiguredHook,
  hasFailed: boolean,
): boolean {
  return relay === 'always' || (relay === 'failure' && hasFailed);
}

/** The reason of an agent's job that has failed by its answer, and not for want of one. */
export const findingReason = 'the agent reported a finding';
