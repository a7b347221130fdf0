import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfiguredHook } from '../../config/config.ts';
import { isReview } from '../../config/reviews.ts';
import { createHookEnvironment } from '../../git/repository/hook-environment.ts';
import type { Workspace } from '../../git/workspace.ts';
import { isConfined } from '../../jobs/confinement.ts';
import { findEnclosingSession } from '../../sessions/identity/current-session.ts';
import { repositoryProvider, sessionKey } from '../../sessions/session.ts';
import { isStoreError } from '../../store/store.ts';
import { debugError } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { warn } from '../../system/stdio.ts';
import { isBackgroundHook, type Selection } from '../match/select-hooks.ts';
import type { LoggedHook } from '../report/firing-record.ts';
import type { HookResult, RunContext } from '../run/context.ts';
import { admitToBackground } from '../run/schedule/admit.ts';
import type { HookJob, HookJobOrigin } from './hook-job.ts';
import { isEndOfRebase } from './review/event-commits.ts';
import { deferHookJob } from './start/deferred-jobs.ts';
import { pinContext, startHookJob } from './start/start-hook-job.ts';

// What git keeps while it replays commits: in either kind of rebase, and also in a cherry-pick or revert of several.
const rebaseMarks = ['rebase-merge', join('rebase-apply', 'rebasing')];
const replayMarks = [...rebaseMarks, 'sequencer'];

export interface HeldHooks {
  /** Keeps the background hooks, and returns the others. */
  hold(selections: Selection[]): Selection[];
  /** Starts those that were kept, and says so. A job that cannot start fails no commit. */
  start(context: () => RunContext, results: readonly HookResult[]): Promise<LoggedHook[]>;
}

/** Sets a git event's background hooks aside until its other hooks have run. */
export function holdBackgroundHooks(context: HookJob['context'], concurrency: number): HeldHooks {
  let held: Selection[] = [];
  return {
    hold(selections) {
      held = selections.filter(({ hook }) => isBackgroundHook(hook));
      return selections.filter(({ hook }) => !isBackgroundHook(hook));
    },
    async start(createContext, results) {
      const due = held.filter(({ hook }) => !mustSitOut(hook, context));
      if (due.length === 0) return [];
      const { admitted, refused } = await admitToBackground(due, createContext(), results);
      for (const { hook, cause } of refused.filter(({ skipped }) => skipped !== 'if'))
        warn(`${hook.name} did not start: ${cause}.`);
      return [...refused, ...(admitted.length > 0 ? startHeld(admitted, context, concurrency) : [])];
    },
  };
}

function startHeld(selections: readonly Selection[], context: HookJob['context'], concurrency: number): LoggedHook[] {
  const { root, gitDirectory } = context.workspace;
  const env = gitDirectory ? createHookEnvironment({ root, gitDirectory }) : process.env;
  const conversation = findEnclosingSession();
  const session = sessionKey({ provider: repositoryProvider, id: root });
  const origin = { env, concurrency, session, target: conversation && sessionKey(conversation) };
  const pinned = pinContext(context, selections);
  return selections.map((selection) => {
    const status = tryToStart({ selection, context: pinned }, origin);
    warn(`${selection.hook.name} ${status}.`);
    return { hook: selection.hook, status, durationMs: 0 };
  });
}

/**
 * Whether git is replaying commits, each of which would otherwise start its own jobs. The one `post-rewrite` at the
 * end of a rebase does not count, since a hook on it asks for just that moment. A cherry-pick has no such end, so a
 * review starts for each commit, and its queue joins them.
 */
function mustSitOut(hook: ConfiguredHook, { workspace, event, args }: HookJob['context']): boolean {
  if (event.event === 'pre-push' || isEndOfRebase(event.event, args)) return false;
  return isReplaying(workspace, isReview(hook) ? rebaseMarks : replayMarks);
}

export function isReplaying({ gitDirectory }: Workspace, marks = replayMarks): boolean {
  return gitDirectory !== undefined && marks.some((mark) => existsSync(join(gitDirectory, mark)));
}

function tryToStart(hookJob: HookJob, origin: HookJobOrigin): string {
  try {
    return startOrDefer(hookJob, origin);
  } catch (error) {
    debugError(`starting ${hookJob.selection.hook.name}`, error);
    return `could not start: ${describeError(error).replace(/\.$/, '')}`;
  }
}

function startOrDefer(hookJob: HookJob, origin: HookJobOrigin): string {
  let obstacle: unknown = new Error('this sandbox would end it with the command');
  try {
    if (!isConfined()) return startHookJob(hookJob, origin);
  } catch (error) {
    if (!isStoreError(error)) throw error;
    obstacle = error;
  }
  if (origin.target === undefined) throw obstacle;
  deferHookJob(hookJob, origin.target);
  return "will be started by the session's next hook";
}
