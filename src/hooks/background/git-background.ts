import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createHookEnvironment } from '../../git/repository/hook-environment.ts';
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
import { deferHookJob } from './deferred-jobs.ts';
import type { HookJob, HookJobOrigin } from './hook-job.ts';
import { pinContext, startHookJob } from './start-hook-job.ts';

// What git keeps while it replays commits: either kind of rebase, and a cherry-pick or revert of several.
const replayMarks = ['rebase-merge', join('rebase-apply', 'rebasing'), 'sequencer'];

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
      if (held.length === 0 || isReplaying(context)) return [];
      const { admitted, refused } = await admitToBackground(held, createContext(), results);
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
 * end of a rebase does not count, since a hook on it asks for just that moment.
 */
function isReplaying({ workspace: { gitDirectory }, event, args }: HookJob['context']): boolean {
  if (!gitDirectory || event.event === 'pre-push' || (event.event === 'post-rewrite' && args?.[0] === 'rebase'))
    return false;
  return replayMarks.some((mark) => existsSync(join(gitDirectory, mark)));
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
