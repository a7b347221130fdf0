import type { Verdict } from '../../protocol/verdict.ts';
import { recordSubagentEnd } from '../../sessions/children/hook-source.ts';
import { claimContinuation, continuationLimit } from '../../sessions/continuations.ts';
import { closeTurn, ownTextPrefix } from '../../sessions/lifecycle.ts';
import { joinTexts } from '../verdicts.ts';
import type { AgentCall } from './agent-call.ts';
import { continueWithMessages } from './drain-messages.ts';

/** A deny on a stop continues the turn, but not for ever: some providers have no cap, and others' is easily reset. */
export function capContinuations(verdict: Verdict, agent: AgentCall): Verdict {
  const { call, session, store } = agent;
  const wantsMore = verdict.decision === 'deny';
  const gate = store.attempt((transaction) => {
    const continues = wantsMore && claimContinuation(transaction, session, call.subagent?.id);
    if (!continues && call.subagent) recordSubagentEnd(transaction, session, call.subagent.id, 'completed');
    const withMessages = continueWithMessages(transaction, agent, continues ? verdict.reason : undefined);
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
