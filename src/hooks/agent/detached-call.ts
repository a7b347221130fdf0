// The two halves of `--async`: the provider gets its no-op at once, and a worker runs the hooks.
import { logAsync } from '../../detach/async-log.ts';
import { startWorker } from '../../detach/start-worker.ts';
import type { LaunchContext } from '../../providers/mcp.ts';
import { recordSubagentEnd } from '../../sessions/children/hook-source.ts';
import { closeTurn } from '../../sessions/lifecycle.ts';
import { describeError } from '../../system/errors.ts';
import { logFiring } from '../firing-record.ts';
import { backgroundTimeoutMs } from '../hook-run.ts';
import { isSubscribed } from '../select-hooks.ts';
import type { AgentCall } from './agent-call.ts';
import { runMatchingHooks } from './decide.ts';
import { consultMcpServers, needsMcpServers, readLaunchContext } from './mcp-servers.ts';
import { decodeInput, prepareCall } from './prepare-call.ts';
import { type Delivery, type Reply, renderReply } from './reply.ts';

export async function detachCall(agent: AgentCall, args: readonly string[], payload: Buffer): Promise<Reply> {
  const { provider, call, event, hooks, store, startedAt } = agent;
  const reply = renderReply(provider, {}, call.native);
  const isWanted = hooks.some((hook) => isSubscribed(hook, event));
  store.attempt((transaction) => {
    if (event.event === 'stop' && !call.subagent) closeTurn(transaction, agent.session);
    if (event.event === 'subagent-stop' && call.subagent)
      recordSubagentEnd(transaction, agent.session, call.subagent.id, 'completed');
    if (!isWanted) logFiring(transaction, { event, startedAt, results: [], decision: undefined });
  });
  try {
    const context = needsMcpServers(agent) ? await readLaunchContext(agent) : undefined;
    if (isWanted) startWorker({ kind: 'event', payload, args, context });
    else await consultMcpServers(agent);
    return reply;
  } catch (error) {
    logAsync('event', `async: ${describeError(error)}`);
    return { ...reply, stderr: `agenthooks: async: ${describeError(error)}\n` };
  }
}

/** No agent reads a worker, so verdicts have no effect here, and what the hooks print goes to the async log. */
export async function runDetachedHooks(delivery: Delivery, payload: Buffer, context: unknown): Promise<void> {
  const agent = prepareCall(decodeInput(delivery, { bytes: payload, overLimit: false }));
  agent.launch = (context as LaunchContext | undefined) ?? 'unreplayable';
  const { event, startedAt, store } = agent;
  const { results, started, changes } = await runMatchingHooks(agent, { defaultTimeoutMs: backgroundTimeoutMs() });
  changes?.recordResults(results, false);
  for (const { hook, status, cause, output } of results) {
    logAsync('event', `${event.event} hook ${hook.name} ${status}${cause ? ` (${cause})` : ''}`, output);
  }
  store.attempt((transaction) =>
    logFiring(transaction, { event, startedAt, results: [...results, ...started], decision: undefined }),
  );
}
