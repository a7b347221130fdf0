import { closeCalls } from '../../../sessions/authorship/calls.ts';
import { findCallersGeneration, recordSubagentEnd } from '../../../sessions/children/hook-source.ts';
import { isLive } from '../../../sessions/children/roster.ts';
import { closeTurn } from '../../../sessions/lifecycle.ts';
import type { Store } from '../../../store/store.ts';
import type { Exchange } from '../decode/exchange.ts';

/** Whether this is the stop of the conversation itself. A subagent's stop need not say which subagent it is. */
export function isConversationsStop({ call, event }: Exchange): boolean {
  return event.event === 'stop' && !call.subagent;
}

/** Records that the caller's turn is over: the subagent has finished, or the session is idle. */
export function endTurn(store: Store, { call, event, session }: Exchange): void {
  if (call.subagent) {
    recordSubagentEnd(store, session, call.subagent.id, 'completed');
    closeCalls(store, session, call.subagent.id);
  } else if (event.event !== 'subagent-stop') closeTurn(store, session);
}

/**
 * Whether this stop may really be a subagent's. Some providers report that as a stop of the conversation, so while
 * a subagent is alive there, a stop must not be given text that is meant for the conversation.
 */
export function mayBeSubagentsStop(store: Store, { provider, session }: Exchange): boolean {
  if (!provider.hidesSubagentStops) return false;
  return findCallersGeneration(store, session)?.roster.threads.some(isLive) ?? false;
}
