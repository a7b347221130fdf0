import { recordActivity } from '../../sessions/lifecycle.ts';
import { isFirstSighting, isSighted } from '../../store/sightings.ts';
import type { Store } from '../../store/store.ts';
import { sha256 } from '../../system/hash.ts';
import { KiB } from '../../system/limits.ts';
import { startDeferredJobs } from '../background/agent-background.ts';
import { followSessionLife } from '../background/session-jobs.ts';
import type { AgentCall } from './agent-call.ts';
import { commonEventOf } from './create-event.ts';
import { trackRelay } from './drain-messages.ts';
import { isRepeatedEvent } from './repeated-event.ts';
import type { Delivery } from './reply.ts';

/**
 * The session's bookkeeping, which must happen in the provider's order and so never in a worker. False when another
 * settings entry has already delivered this event. Without a store, twice is safer than never.
 */
export function beginCall(agent: AgentCall, delivery: Delivery, payload: Buffer): boolean {
  const { provider, call, workspace, store } = agent;
  const isFirst = store.attempt((transaction) => {
    if (!provider.mergesIdenticalEntries && !isFirstDelivery(transaction, agent, delivery, payload)) return false;
    if (isRepeatedEvent(transaction, agent)) return false;
    recordActivity(transaction, { provider, call, event: commonEventOf(provider, call), root: workspace.root });
    trackRelay(transaction, agent);
    followSessionLife(transaction, agent);
    return true;
  });
  startDeferredJobs(agent);
  return isFirst ?? true;
}

/**
 * The settings files of another provider all hold the same command. So only their directory tells their entries
 * apart, and their count is not to be trusted against that of any other entry. So a second delivery counts as a
 * new event only where two events can look alike.
 */
function isFirstDelivery(store: Store, { provider, call }: AgentCall, delivery: Delivery, payload: Buffer): boolean {
  const event = call.fingerprint ?? fingerprint(payload);
  if (delivery.provider === provider) return isFirstSighting(store, event, delivery.entry);
  const entry = `${delivery.provider.name} ${process.cwd()}`;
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
