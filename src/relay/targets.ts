// What the relay knows of a session: whether it is there, how to reach it, and how often it has been woken.

import { isConfined } from '../jobs/confinement.ts';
import type { SessionAddress, TargetSession } from '../providers/contracts/relay.ts';
import { readGeneration } from '../sessions/children/generation.ts';
import { readSession, type Session, sessionKey, sessionProcess } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { limit } from '../system/limits.ts';
import { isAlive } from '../system/process/processes.ts';
import type { Draft } from './message.ts';

export interface KnownTarget extends TargetSession {
  isBusy: boolean;
  turn: number;
  mayWake: boolean;
}

export function readTarget(store: Store, { target, root }: Pick<Draft, 'target' | 'root'>): KnownTarget {
  const key = sessionKey(target);
  const session = readSession(store, key);
  const row = store.get<{ address: string; wakeUps: number }>('SELECT * FROM relay_targets WHERE session = ?', key);
  const state = stateOf(store, session);
  return {
    id: target.id,
    root: session?.root ?? root,
    cwd: session?.cwd ?? root,
    address: JSON.parse(row?.address ?? '{}'),
    state,
    isBusy: state !== 'ended' && session?.turnOpen === 1,
    turn: session?.turn ?? 0,
    mayWake: (row?.wakeUps ?? 0) < wakeLimit(),
  };
}

export function wakeLimit(): number {
  return limit('wakeUps', 3);
}

/**
 * Stores how to reach a session. A field that `address` lacks keeps its value, unless `isNew` says that the process is
 * a new one.
 */
export function recordAddress(store: Store, session: string, address: SessionAddress, isNew: boolean): void {
  const sql = `INSERT INTO relay_targets (session, address) VALUES (?1, ?2)
    ON CONFLICT DO UPDATE SET address = json_patch(iif(?3, '{}', address), ?2)`;
  store.run(sql, session, JSON.stringify(address), Number(isNew));
}

/** Counts a wake-up toward the session's limit. One that started no turn is given back with -1. */
export function countWakeUp(store: Store, session: string, change: 1 | -1): void {
  const sql = `INSERT INTO relay_targets (session, wakeUps) SELECT key, max(?2, 0) FROM sessions WHERE key = ?1
    ON CONFLICT DO UPDATE SET wakeUps = max(wakeUps + ?2, 0)`;
  store.run(sql, session, change);
}

export function resetWakeUps(store: Store, session: string): void {
  store.run(
    'UPDATE relay_targets SET wakeUps = 0, findingRounds = 0 WHERE session = ? AND wakeUps + findingRounds > 0',
    session,
  );
}

/**
 * Whether a session is open. It has ended if its record was pruned or its process is gone, even if it never said so.
 */
function stateOf(store: Store, session: Session | undefined): TargetSession['state'] {
  if (!session) return 'ended';
  // A relay worker's server keeps a session open, though the session's own record does not show that.
  const generation = readGeneration(store, session.key);
  if (generation?.worker && !generation.ended && generation.agent && isAlive(generation.agent)) return 'live';
  if (session.endedAt !== null) return 'ended';
  const agent = sessionProcess(session);
  if (!agent) return 'unknown';
  return isAlive(agent) || isConfined() ? 'live' : 'ended';
}
