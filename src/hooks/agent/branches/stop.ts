// A stop: its hooks check what the session changed. A failure, or a waiting message, continues the turn.
import { commitLeases } from '../../../jobs/leases.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { findAgentProcess } from '../../../sessions/identity/agent-process.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { claimContinuation, continuationLimit } from '../../../sessions/turn/continuations.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import { type GatesRun, runGates } from '../changes/stop-gates.ts';
import type { Exchange } from '../decode/exchange.ts';
import { fitVerdict, mergeResults } from '../reply/fit-verdict.ts';
import { endTurn, isConversationsStop } from '../turn/end-turn.ts';
import { holdForNextTurn, releaseAtStop } from '../turn/held-context.ts';
import { continueWithMessages, rememberAddress } from '../turn/messages.ts';
import type { Branch } from './branch.ts';

export const stop: Branch = {
  begin(store, exchange) {
    if (isConversationsStop(exchange)) rememberAddress(store, exchange);
  },
  detach: endTurn,
  async run(exchange, timing) {
    const run = await runGates(exchange, timing);
    run.recordResults({ turnEnded: false, continued: false });
    return run;
  },
  async decide(exchange, timing) {
    const { session, store } = exchange;
    const isOwn = isConversationsStop(exchange);
    if (isOwn) await awaitLateHooks(exchange, timing.deadline);
    const run = await runGates(exchange, timing);
    const wanted = weighGates(exchange, run);
    const gated = continueOrEnd(exchange, fitVerdict(exchange, run.results, wanted));
    const continued = wanted.decision === 'deny' && gated.decision === 'deny';
    if (run.rewrites && !continued) holdForNextTurn(exchange, run.rewrites);
    const verdict = isOwn ? releaseAtStop(exchange, gated) : gated;
    const turnEnded = isOwn && verdict.decision !== 'deny';
    run.recordResults({ turnEnded, continued });
    if (turnEnded) store.attempt((transaction) => commitLeases(transaction, session));
    return { results: run.results, started: run.started, verdict };
  },
};

/** The verdict that the hooks ask for. A failure that is not the model's, or that it has left as it is, goes to the person. */
function weighGates(exchange: Exchange, { results, repeats, unrelated, blame, rewrites }: GatesRun): Verdict {
  const excused = [...repeats, ...unrelated];
  const verdict = mergeResults(
    exchange,
    results.filter((result) => !excused.includes(result)),
  );
  if (verdict.decision === 'deny') return { ...verdict, reason: joinTexts([verdict.reason, blame, rewrites]) };
  if (excused.length === 0) return verdict;
  const why =
    unrelated.length > 0
      ? "the changes here are not this agent's"
      : 'the agent has changed nothing since it last failed';
  const message = describeStillFailing(why, mergeResults(exchange, excused));
  return { ...verdict, message: joinTexts([verdict.message, message], '\n') };
}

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
  return { message: describeStillFailing(why, verdict) };
}

function describeStillFailing(why: string, { message, reason }: Verdict): string | undefined {
  return joinTexts(
    [message, `${ownTextPrefix} The turn ends with a stop hook still failing, because ${why}.`, reason],
    '\n',
  );
}
