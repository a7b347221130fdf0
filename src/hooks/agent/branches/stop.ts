import type { Verdict } from '../../../protocol/verdict.ts';
import { recordSubagentEnd } from '../../../sessions/children/hook-source.ts';
import { closeTurn, ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { claimContinuation, continuationLimit } from '../../../sessions/turn/continuations.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { continueWithMessages } from '../turn/messages.ts';

/** A deny on a stop continues the turn, but not for ever: some providers have no cap, and others' is easily reset. */
export function capContinuations(verdict: Verdict, exchange: Exchange): Verdict {
  const { call, session, store } = exchange;
  const wantsMore = verdict.decision === 'deny';
  const gate = store.attempt((transaction) => {
    const continues = wantsMore && claimContinuation(transaction, session, call.subagent?.id);
    if (!continues && call.subagent) recordSubagentEnd(transaction, session, call.subagent.id, 'completed');
    const withMessages = continueWithMessages(transaction, exchange, continues ? verdict.reason : undefined);
    if (!continues && !withMessages && !call.subagent) closeTurn(transaction, session);
    return { continues, withMessages };
  });
  if (gate?.withMessages) return { ...verdict, ...gate.withMessages };
  const claimed = gate?.continues;
  if (!wantsMore || (claimed ?? !call.continued)) return verdict;
  const why =
    claimed === undefined ? 'its continuations cannot be counted' : `it was continued ${continuationLimit()} times`;
  const message = joinTexts(
    [verdict.message, `${ownTextPrefix} The turn ends with a stop hook still failing, because ${why}.`, verdict.reason],
    '\n',
  );
  return { message };
}
