import { ownTextPrefix } from '../../sessions/lifecycle.ts';
import { takeUnseenNotices } from '../../sessions/turn/notices.ts';
import { describeError } from '../../system/errors.ts';
import type { BoundedInput } from '../../system/stdio.ts';
import { pruneIfDue } from '../background/prune.ts';
import { logFiring } from '../report/firing-record.ts';
import { joinTexts } from '../run/results/verdicts.ts';
import { decide } from './decide.ts';
import type { Exchange } from './decode/exchange.ts';
import { type DecodedPayload, decodeInput, openExchange } from './decode/open-exchange.ts';
import { detachCall } from './detached-call.ts';
import { type Invocation, type Reply, renderReply } from './reply/reply.ts';
import { answerUnhandled } from './reply/unhandled.ts';
import { beginExchange } from './turn/begin-exchange.ts';
import { addMessages, markMessagesSent } from './turn/messages.ts';

/** One payload in, one reply out. It never throws: whatever goes wrong, the provider gets a reply that it accepts. */
export async function answerCall(
  invocation: Invocation,
  input: BoundedInput,
  decoded?: DecodedPayload,
): Promise<Reply> {
  try {
    decoded ??= decodeInput(invocation, input);
    const exchange = openExchange(decoded, invocation.loaded);
    if (!beginExchange(exchange, invocation, input.bytes))
      return renderReply(exchange.provider, {}, exchange.call.native);
    if (invocation.keepWiring && !invocation.workerArgs)
      exchange.notices.push(...(await invocation.keepWiring(exchange.workspace)));
    return invocation.workerArgs
      ? await detachCall(exchange, invocation.workerArgs, input.bytes)
      : await answerNow(exchange);
  } catch (error) {
    return answerUnhandled(
      { ...invocation, provider: decoded?.provider ?? invocation.provider },
      describeError(error),
      decoded?.call,
    );
  }
}

export async function answerNow(exchange: Exchange): Promise<Reply> {
  const { provider, call, event, config, startedAt, store } = exchange;
  const { verdict: decided, results } = await decide(exchange);
  const verdict = addMessages(exchange, decided);
  // A notice shown where the provider drops it would never be shown again.
  const showsMessages = provider.events[call.native]?.honours.includes('message');
  const notices = [...(showsMessages ? config.notices : []), ...exchange.notices];
  const unseen = store.attempt((transaction) => {
    logFiring(transaction, { event, startedAt, results, decision: verdict.decision, notes: exchange.notices });
    if (event.event === 'session-start') pruneIfDue(transaction);
    return takeUnseenNotices(transaction, exchange.session, notices);
  });
  const shown = (unseen ?? [...notices, store.problem]).map((notice) => `${ownTextPrefix} ${notice}`);
  const message = joinTexts([verdict.message, ...shown], '\n');
  return {
    ...renderReply(provider, { ...verdict, message }, call.native, call),
    onWritten: exchange.claims.length > 0 ? () => markMessagesSent(exchange) : undefined,
  };
}
