import { ownTextPrefix } from '../../sessions/lifecycle.ts';
import type { Store } from '../../store/store.ts';
import { debug, debugError } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { hashedName } from '../../system/hash.ts';
import type { BoundedInput } from '../../system/stdio.ts';
import { recoverInPassing } from '../git/hidden-work.ts';
import { logFiring } from '../report/log-firing.ts';
import { joinTexts } from '../run/results/verdicts.ts';
import { beginExchange, decide } from './decide.ts';
import { type Exchange, honours } from './decode/exchange.ts';
import { type DecodedPayload, decodeInput, openExchange } from './decode/open-exchange.ts';
import { detachCall } from './detached-call.ts';
import { type Invocation, type Reply, renderReply } from './reply/reply.ts';
import { answerUnhandled } from './reply/unhandled.ts';
import { markMessagesSent } from './turn/messages.ts';

/** One payload in, one reply out. It never throws: whatever goes wrong, the provider gets a reply that it accepts. */
export async function answerCall(
  invocation: Invocation,
  input: BoundedInput,
  decoded?: DecodedPayload,
): Promise<Reply> {
  try {
    decoded ??= decodeInput(invocation, input);
    const exchange = openExchange(decoded, invocation.loaded);
    exchange.notices.push(
      ...(await recoverInPassing(exchange.workspace, honours(exchange, 'message') && !invocation.workerArgs)),
    );
    if (!(await beginExchange(exchange, invocation, input.bytes))) {
      debug('no hook runs: this event has been handled already');
      return renderReply(exchange.provider, {}, exchange.call.native);
    }
    if (invocation.keepWiring && !invocation.workerArgs)
      exchange.notices.push(...(await invocation.keepWiring(exchange.workspace)));
    return invocation.workerArgs
      ? await detachCall(exchange, invocation.workerArgs, input.bytes)
      : await answerNow(exchange);
  } catch (error) {
    debugError('the call', error);
    return answerUnhandled(
      { ...invocation, provider: decoded?.provider ?? invocation.provider },
      describeError(error),
      decoded?.call,
    );
  }
}

/** Runs the hooks, logs the event, and renders the verdict together with our own notices. */
export async function answerNow(exchange: Exchange): Promise<Reply> {
  const { provider, call, config, startedAt, store } = exchange;
  const { verdict, ...run } = await decide(exchange);
  const results = [...run.results, ...run.started];
  debug(`verdict: ${verdict.decision ?? 'no decision'} after ${Date.now() - startedAt} ms`);
  // The config's notices wait for an event that can show them, because a session gets each notice only once.
  const notices = [...(honours(exchange, 'message') ? config.notices : []), ...exchange.notices];
  const unseen = logFiring(store, { ...exchange, results, verdict }, (transaction) =>
    takeUnseenNotices(transaction, exchange.session, notices),
  );
  const shown = (unseen ?? [...notices, store.problem]).map((notice) => `${ownTextPrefix} ${notice}`);
  const message = joinTexts([verdict.message, ...shown], '\n');
  return {
    ...renderReply(provider, { ...verdict, message }, call.native, call),
    onWritten: exchange.claims.length > 0 ? () => markMessagesSent(exchange) : undefined,
  };
}

/** The notices that this session's person has not been shown yet, which now count as shown. */
function takeUnseenNotices(store: Store, session: string, notices: readonly string[]): string[] {
  return notices.filter((notice) =>
    store.run('INSERT OR IGNORE INTO notices VALUES (?, ?)', session, hashedName(notice)),
  );
}
