import { depthLimit, readDepth } from '../jobs/depth.ts';
import type { Route, Transport } from '../providers/contracts/relay.ts';
import { findProvider } from '../providers/table.ts';
import { repositoryProvider, type SessionName, sessionKey } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { findHold } from './finding-holds.ts';
import type { Draft } from './message.ts';
import { hasLiveWorker } from './ownership.ts';
import { readTarget } from './targets.ts';

/** What direct delivery depends on besides the message and its session. */
export interface Sending {
  transport: Transport | undefined;
  /** How deeply nested the session that the message wakes would be. */
  depth: number;
  direct: boolean;
}

export async function prepareSending({ provider }: SessionName, direct = true): Promise<Sending> {
  const { depth } = readDepth(process.env);
  return { transport: await findProvider(provider)?.relay?.loadTransport?.(), depth, direct };
}

/** Chooses the transport for direct delivery, or gives the first reason why there is none. */
export function chooseRoute(store: Store, draft: Draft, { transport, depth, direct }: Sending): Route {
  if (depth > depthLimit) return { reason: 'depth-limit' };
  if (!direct) return { reason: 'disabled-by-request' };
  if (process.env.AGENTHOOKS_RELAY === '0') return { reason: 'disabled-by-env' };
  if (draft.target.provider === repositoryProvider) return { reason: 'not-thread-bound' };
  if (!transport) return { reason: 'unsupported-target' };
  const target = readTarget(store, draft);
  if (target.isBusy || hasLiveWorker(store, draft)) return { reason: 'session-busy' };
  if (target.state === 'ended' && !mayResume(draft)) return { reason: 'session-ended' };
  const hold = findHold(store, draft, sessionKey(draft.target));
  if (hold) return { reason: hold };
  if (!target.mayWake) return { reason: 'wake-limit' };
  return transport.chooseRoute(target);
}

export function mayResume({ result }: Draft): boolean {
  return result?.resume ?? true;
}
