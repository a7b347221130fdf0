// The path of an agent's event. It branches once, by the kind of event.

import type { AgentEventName } from '../../protocol/event-names.ts';
import { timeoutSecondsOf } from '../../providers/provider.ts';
import { recordActivity } from '../../sessions/lifecycle.ts';
import { limit } from '../../system/limits.ts';
import { type Branch, type Decided, plainBranch } from './branches/branch.ts';
import { prompt } from './branches/prompt.ts';
import { sessionEnd, sessionStart } from './branches/session.ts';
import { stop } from './branches/stop.ts';
import { afterTool, anyTool, beforeTool } from './branches/tool.ts';
import { commonEventOf } from './decode/create-event.ts';
import type { Exchange } from './decode/exchange.ts';
import type { Invocation } from './reply/reply.ts';
import { takeOverNotes } from './turn/background-hooks.ts';
import { isFirstDelivery } from './turn/first-delivery.ts';
import { prepareReviewNews } from './turn/review-news.ts';

const branches: ReadonlyMap<string, Branch> = new Map<AgentEventName, Branch>([
  ['pre-tool', beforeTool],
  ['permission', beforeTool],
  ['post-tool', afterTool],
  ['tool-error', afterTool],
  ['prompt', prompt],
  ['stop', stop],
  ['subagent-stop', stop],
  ['session-start', sessionStart],
  ['session-end', sessionEnd],
]);

export function chooseBranch({ event }: Exchange): Branch {
  return branches.get(event.event) ?? (event.tool ? anyTool : plainBranch());
}

/**
 * Brings the session's records up to date. That must happen in the provider's order, and so never in a worker.
 * Returns false for an event that has been handled already. Without a store it cannot tell, and lets the hooks run.
 */
export async function beginExchange(exchange: Exchange, invocation: Invocation, payload: Buffer): Promise<boolean> {
  const { provider, call, workspace } = exchange;
  const branch = chooseBranch(exchange);
  const isNew = exchange.store.attempt((store) => {
    if (!isFirstDelivery(store, exchange, invocation, payload)) return false;
    if (provider.events[call.native]?.repeats && branch.isRepeat?.(store, exchange)) return false;
    recordActivity(store, { provider, call, event: commonEventOf(provider, call), root: workspace.root });
    branch.begin?.(store, exchange);
    return true;
  });
  await takeOverNotes(exchange);
  return isNew ?? true;
}

/** Runs the event's hooks, and gives one verdict. Apart from `message`, it holds only what the provider honours. */
export async function decide(exchange: Exchange): Promise<Decided> {
  await prepareReviewNews(exchange);
  const timing = { defaultTimeoutMs: limit('agentHookMs', 60_000), deadline: findDeadline(exchange) };
  return chooseBranch(exchange).decide(exchange, timing);
}

/**
 * The time by which the hooks must have ended. A provider that times us out discards the reply, denies included, so
 * a margin is left for ending the hooks and for a busy store.
 */
function findDeadline({ provider, call, startedAt }: Exchange): number {
  const allowedMs = limit('providerTimeoutMs', timeoutSecondsOf(provider, call.native) * 1000);
  return startedAt + allowedMs - Math.min(10_000, allowedMs / 2);
}
