// Starts the jobs of background hooks on an agent's event. Each problem becomes a notice, so that the call still succeeds.
import { readConcurrency } from '../../../config/config.ts';
import { listNotes } from '../../../git/repository/deferred-notes.ts';
import { repositoryProvider, sessionKey } from '../../../sessions/session.ts';
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import type { HookJob, HookJobOrigin } from '../../background/hook-job.ts';
import { takeDeferredJobs } from '../../background/start/deferred-jobs.ts';
import { pinContext, startHookJob } from '../../background/start/start-hook-job.ts';
import type { Selection } from '../../match/select-hooks.ts';
import { takeOverFirings } from '../../report/deferred-firings.ts';
import type { LoggedHook } from '../../report/firing-record.ts';
import type { Exchange } from '../decode/exchange.ts';

export function startBackgroundHooks(
  selections: readonly Selection[],
  exchange: Exchange,
  covers?: HookJob['covers'],
): LoggedHook[] {
  const { event, workspace, session } = exchange;
  if (selections.length === 0) return [];
  try {
    const context = pinContext({ event, workspace }, selections);
    return selections.map((selection) => start({ selection, context, covers }, exchange, { session }));
  } catch (error) {
    debugError('starting background hooks', error);
    exchange.notices.push(`no background hook could start: ${describeError(error)}`);
    return [];
  }
}

/** Logs what ran in a sandbox, and starts what git hooks in this session's sandbox could not. */
export async function takeOverNotes(exchange: Exchange): Promise<void> {
  if (exchange.store.problem) return;
  try {
    if (listNotes(exchange.workspace).length === 0) return;
    await takeOverFirings(exchange.workspace, exchange.store);
    for await (const hookJob of takeDeferredJobs(exchange.workspace, exchange.session)) {
      const session = sessionKey({ provider: repositoryProvider, id: hookJob.context.workspace.root });
      start(hookJob, exchange, { session, target: exchange.session });
    }
  } catch (error) {
    debugError('starting deferred jobs', error);
    exchange.notices.push(`a git hook's background job could not start: ${describeError(error)}`);
  }
}

function start(hookJob: HookJob, exchange: Exchange, owner: Pick<HookJobOrigin, 'session' | 'target'>): LoggedHook {
  const { hook } = hookJob.selection;
  try {
    if (exchange.store.problem) throw new Error('the state cannot be written');
    const origin = { ...owner, env: process.env, concurrency: readConcurrency(exchange.config) };
    return { hook, status: startHookJob(hookJob, origin), durationMs: 0 };
  } catch (error) {
    debugError(`starting ${hook.name}`, error);
    exchange.notices.push(`${hook.name} could not start in the background: ${describeError(error)}`);
    return { hook, status: 'not started', durationMs: 0 };
  }
}
