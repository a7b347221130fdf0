import { recordActivity } from '../../../sessions/lifecycle.ts';
import { isFirstSighting, isSighted } from '../../../store/sightings.ts';
import type { Store } from '../../../store/store.ts';
import { sha256 } from '../../../system/hash.ts';
import { KiB } from '../../../system/limits.ts';
import { commonEventOf } from '../decode/create-event.ts';
import type { Exchange } from '../decode/exchange.ts';
import type { Invocation } from '../reply/reply.ts';
import { startDeferredJobs } from './background-hooks.ts';
import { trackRelay } from './messages.ts';
import { isRepeatedEvent } from './repeated-event.ts';
import { followSessionLife } from './session-jobs.ts';

/**
 * The session's bookkeeping, which must happen in the provider's order and so never in a worker. False when another
 * settings entry has already delivered this event. Without a store, twice is safer than never.
 */
export function beginExchange(exchange: Exchange, invocation: Invocation, payload: Buffer): boolean {
  const { provider, call, workspace, store } = exchange;
  const isFirst = store.attempt((transaction) => {
    if (!provider.mergesIdenticalEntries && !isFirstDelivery(transaction, exchange, invocation, payload)) return false;
    if (isRepeatedEvent(transaction, exchange)) return false;
    recordActivity(transaction, { provider, call, event: commonEventOf(provider, call), root: workspace.root });
    trackRelay(transaction, exchange);
    followSessionLife(transaction, exchange);
    return true;
  });
  startDeferredJobs(exchange);
  return isFirst ?? true;
}

/**
 * The settings files of another provider all hold the same command. So only their directory tells their entries
 * apart, and their count is not to be trusted against that of any other entry. So a second invocation counts as a
 * new event only where two events can look alike.
 */
function isFirstDelivery(store: Store, { provider, call }: Exchange, invocation: Invocation, payload: Buffer): boolean {
  const event = call.fingerprint ?? fingerprint(payload);
  if (invocation.provider === provider) return isFirstSighting(store, event, invocation.entry);
  const entry = `${invocation.provider.name} ${process.cwd()}`;
  return !isSighted(store, event, call.sharesFingerprint ? entry : undefined) && isFirstSighting(store, event, entry);
}

/**
 * The ids that tell two events apart stand at the ends of a payload, and the middle can be megabytes. Final newlines
 * reach only some of the entries, since the first release's launcher drops them.
 */
function fingerprint(bytes: Buffer): string {
  const payload = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0x0a) + 1);
  const ends =
    payload.length > 8 * KiB ? Buffer.concat([payload.subarray(0, 4 * KiB), payload.subarray(-4 * KiB)]) : payload;
  return `${payload.length}:${sha256(ends).slice(0, 32)}`;
}
