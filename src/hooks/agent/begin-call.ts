import { recordActivity } from '../../sessions/lifecycle.ts';
import { isFirstSighting } from '../../store/sightings.ts';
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
export function beginCall(agent: AgentCall, { entry }: Delivery, payload: Buffer): boolean {
  const { provider, call, workspace, store } = agent;
  const isFirst = store.attempt((transaction) => {
    if (!provider.mergesIdenticalEntries && !isFirstSighting(transaction, fingerprint(payload), entry)) return false;
    if (isRepeatedEvent(transaction, agent)) return false;
    recordActivity(transaction, { provider, call, event: commonEventOf(provider, call), root: workspace.root });
    trackRelay(transaction, agent);
    followSessionLife(transaction, agent);
    return true;
  });
  startDeferredJobs(agent);
  return isFirst ?? true;
}

/** The ids that tell two events apart stand at the ends of a payload, and the middle can be megabytes. */
function fingerprint(payload: Buffer): string {
  const ends =
    payload.length > 8 * KiB ? Buffer.concat([payload.subarray(0, 4 * KiB), payload.subarray(-4 * KiB)]) : payload;
  return `${payload.length}:${sha256(ends).slice(0, 32)}`;
}
