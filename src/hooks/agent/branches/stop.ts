// A stop: its hooks check what the session changed. A failure, or a waiting message, continues the turn.
import { commitLeases } from '../../../jobs/leases.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { findAgentProcess } from '../../../sessions/identity/agent-process.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { claimContinuation, continuationLimit } from '../../../sessions/turn/continuations.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { fitVerdict } from '../reply/fit-verdict.ts';
import { endTurn, isConversationsStop } from '../turn/end-turn.ts';
import { releaseAtStop } from '../turn/held-context.ts';
import { continueWithMessages, rememberAddress } from '../turn/messages.ts';
import { collectChanges } from '../turn/track-changes.ts';
import { type Branch, runMatchingHooks } from './branch.ts';

export const stop: Branch = {
  begin(store, exchange) {
    if (isConversationsStop(exchange)) rememberAddress(store, exchange);
  },
  detach: endTurn,
  async run(exchange, timing) {
    const changes = collectChanges(exchange);
    const run = await runMatchingHooks(exchange, timing, changes);
    changes.recordResults(run.results, false);
    return run;
  },
  async decide(exchange, timing) {
    const { session, store } = exchange;
    const isOwn = isConversationsStop(exchange);
    if (isOwn) await awaitLateHooks(exchange, timing.deadline);
    const changes = collectChanges(exchange);
    const run = await runMatchingHooks(exchange, timing, changes);
    const gated = continueOrEnd(exchange, fitVerdict(exchange, run.results));
    const verdict = isOwn ? releaseAtStop(exchange, gated) : gated;
    const hasEnded = isOwn && verdict.decision !== 'deny';
    changes.recordResults(run.results, hasEnded);
    if (hasEnded) store.attempt((transaction) => commitLeases(transaction, session));
    return { ...run, verdict };
  },
};

/** Waits for the hook calls that the provider itself did not wait for. Half of the time is kept for the stop's own hooks. */
async function awaitLateHooks({ provider }: Exchange, deadline: number): Promise<void> {
  const agent = provider.awaitLateHooks && findAgentProcess();
  if (agent) await provider.awaitLateHooks?.(agent, (Date.now() + deadline) / 2);
}

/**
 * Continues the turn for a deny or for waiting messages, and otherwise ends it. Denies are counted, and past a limit
 * the turn ends anyway: some providers have no such limit, and others' is easily reset.
 */
function continueOrEnd(exchange: Exchange, verdict: Verdict): Verdict {
  const { call, session, store } = exchange;
  const wantsMore = verdict.decision === 'deny';
  const gate = store.attempt((transaction) => {
    const continues = wantsMore && claimContinuation(transaction, session, call.subagent?.id);
    const reason = continues ? verdict.reason : undefined;
    const withMessages = isConversationsStop(exchange)
      ? continueWithMessages(transaction, exchange, reason)
      : undefined;
    if (!continues && !withMessages) endTurn(transaction, exchange);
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
