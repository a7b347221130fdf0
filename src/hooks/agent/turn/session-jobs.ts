// What an agent's events mean for its jobs.

import { commitLeases } from '../../../jobs/leases.ts';
import { endSessionJobs, inheritClearedJobs } from '../../../jobs/session-end.ts';
import { settleAbandonedJobs } from '../../../jobs/settle-job.ts';
import { takeTurnNotes } from '../../../jobs/turn-notes.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { passMessagesOn } from '../../../relay/drain.ts';
import { parseSessionKey, readSession } from '../../../sessions/session.ts';
import { isStoreError, type Store } from '../../../store/store.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';

/** Part of the bookkeeping before any hook runs, once the session's own record is up to date. */
export function followSessionLife(store: Store, { event, call, session }: Exchange): void {
  if (call.subagent) return;
  // Not every session end is the end: a process that only borrowed the session leaves it open.
  if (event.event === 'session-end' && !call.cleared && readSession(store, session)?.endedAt)
    endSessionJobs(store, session);
  const cleared = event.event === 'session-start' && call.cleared && inheritClearedJobs(store, session);
  if (cleared) passMessagesOn(store, cleared, parseSessionKey(session));
}

/** Takes the final verdict. A prompt that goes ahead gains news of jobs, and a stop that ends the turn commits it. */
export function followTurn(verdict: Verdict, { provider, event, call, session, store }: Exchange): Verdict {
  if (call.subagent || verdict.decision === 'deny') return verdict;
  if (event.event === 'stop') store.attempt((transaction) => commitLeases(transaction, session));
  if (event.event !== 'prompt' || store.problem || !provider.events[call.native]?.honours.includes('context'))
    return verdict;
  try {
    settleAbandonedJobs();
  } catch (error) {
    if (!isStoreError(error)) throw error;
  }
  const notes = store.attempt((transaction) => takeTurnNotes(transaction, session));
  return { ...verdict, context: joinTexts([verdict.context, notes?.join('\n')]) };
}
