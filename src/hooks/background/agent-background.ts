// Nothing here may fail an agent's call, so each problem becomes a notice for the person.
import { readConcurrency } from '../../config/config.ts';
import { readLatestChange } from '../../sessions/changed-files.ts';
import { repositoryProvider, sessionKey } from '../../sessions/session.ts';
import { describeError } from '../../system/errors.ts';
import type { AgentCall } from '../agent/agent-call.ts';
import type { LoggedHook } from '../firing-record.ts';
import type { Selection } from '../select-hooks.ts';
import { takeDeferredJobs } from './deferred-jobs.ts';
import type { HookJob, HookJobOrigin } from './hook-job.ts';
import { pinContext, startHookJob } from './start-hook-job.ts';

export function startAgentHookJobs(selections: readonly Selection[], agent: AgentCall, isStop: boolean): LoggedHook[] {
  const { event, workspace, session, store } = agent;
  if (selections.length === 0) return [];
  const sequence = isStop ? store.attempt(readLatestChange) : undefined;
  const covers = sequence === undefined ? undefined : { session, root: workspace.root, sequence };
  try {
    const context = pinContext({ event, workspace }, selections);
    return selections.map((selection) => start({ selection, context, covers }, agent, { session }));
  } catch (error) {
    agent.notices.push(`no background hook could start: ${describeError(error)}`);
    return [];
  }
}

/** Starts what git hooks in this session's sandbox could not. */
export function startDeferredJobs(agent: AgentCall): void {
  if (agent.store.problem) return;
  try {
    for (const hookJob of takeDeferredJobs(agent.workspace, agent.session)) {
      const session = sessionKey({ provider: repositoryProvider, id: hookJob.context.workspace.root });
      start(hookJob, agent, { session, target: agent.session });
    }
  } catch (error) {
    agent.notices.push(`a git hook's background job could not start: ${describeError(error)}`);
  }
}

function start(hookJob: HookJob, agent: AgentCall, owner: Pick<HookJobOrigin, 'session' | 'target'>): LoggedHook {
  const { hook } = hookJob.selection;
  try {
    if (agent.store.problem) throw new Error('the state cannot be written');
    const origin = { ...owner, env: process.env, concurrency: readConcurrency(agent.config) };
    return { hook, status: startHookJob(hookJob, origin), durationMs: 0 };
  } catch (error) {
    agent.notices.push(`${hook.name} could not start in the background: ${describeError(error)}`);
    return { hook, status: 'not started', durationMs: 0 };
  }
}
