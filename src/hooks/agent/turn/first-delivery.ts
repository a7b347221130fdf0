// Some providers run our entry once for each settings file that holds it. Only the first of those calls may run hooks.
import { isFirstSighting, isSighted } from '../../../store/sightings.ts';
import type { Store } from '../../../store/store.ts';
import { sha256 } from '../../../system/hash.ts';
import { KiB } from '../../../system/limits.ts';
import type { Exchange } from '../decode/exchange.ts';
import type { Invocation } from '../reply/reply.ts';

/** Records this delivery of an event. False when another entry has already delivered the same event. */
export function isFirstDelivery(store: Store, exchange: Exchange, invocation: Invocation, payload: Buffer): boolean {
  const { provider, call } = exchange;
  if (provider.mergesIdenticalEntries) return true;
  const event = call.fingerprint ?? fingerprint(payload);
  if (invocation.provider === provider) return isFirstSighting(store, event, invocation.entry);
  // The call came through another provider's entry, as when Cursor runs Claude's settings. Those entries all hold the
  // same command, so only their directory tells them apart, and several may share it. A second call through one is
  // therefore taken for a repeat, unless two real events can have this fingerprint.
  const entry = `${invocation.provider.name} ${process.cwd()}`;
  return !isSighted(store, event, call.sharesFingerprint ? entry : undefined) && isFirstSighting(store, event, entry);
}

/**
 * Hashes the two ends of a payload, where the ids stand that tell events apart; the middle can be megabytes. Final
 * newlines are left out, since the first release's launcher drops them and so they reach only some of the entries.
 */
function fingerprint(bytes: Buffer): string {
  const payload = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0x0a) + 1);
  const ends =
    payload.length > 8 * KiB ? Buffer.concat([payload.subarray(0, 4 * KiB), payload.subarray(-4 * KiB)]) : payload;
  return `${payload.length}:${sha256(ends).slice(0, 32)}`;
}
