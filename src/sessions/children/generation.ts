import type { Store } from '../../store/store.ts';
import { isAlive, type ProcessIdentity } from '../../system/process/processes.ts';
import { type SessionName, sessionKey } from '../session.ts';
import { appendEvents, type GenerationEnding, type RosterChange } from './history.ts';
import { createRoster, listTasks, type Roster } from './roster.ts';
import { interruptConversation } from './update-roster.ts';

/**
 * The stretch of a session that one agent process runs. Resuming the session in another process begins a new one. Only
 * the latest is stored, so late news from an older one changes nothing.
 */
export interface Generation {
  /** The session's key. */
  session: string;
  name: SessionName;
  token: string;
  /** Its number, one higher than that of the generation before. The name is a JSON field, unrelated to the warm worker's fence. */
  fence: number;
  agent?: ProcessIdentity;
  /** The relay worker that started `agent`. Without one, the process is not ours. */
  worker?: ProcessIdentity;
  /** Why the server is being closed. It is stored first, so that whoever sees the exit gives the same cause. */
  closing?: GenerationEnding;
  ended?: GenerationEnding;
  /** There was more child work than can be tracked. */
  overflow?: boolean;
  roster: Roster;
}

export function readGeneration(store: Store, session: string): Generation | undefined {
  const sql = 'SELECT token, fence, state FROM generations WHERE session = ?';
  const row = store.get<{ token: string; fence: number; state: string }>(sql, session);
  return row && { session, token: row.token, fence: row.fence, ...JSON.parse(row.state) };
}

/** The generation with this token. Undefined once it has ended or been replaced. */
export function readOpenGeneration(store: Store, session: string, token: string | undefined): Generation | undefined {
  const generation = readGeneration(store, session);
  return generation?.token === token && !generation?.ended ? generation : undefined;
}

export function writeGeneration(store: Store, { session, token, fence, ...state }: Generation): void {
  store.run('INSERT OR REPLACE INTO generations VALUES (?, ?, ?, ?)', session, token, fence, JSON.stringify(state));
}

export function beginGeneration(
  store: Store,
  { provider, id }: SessionName,
  start: Pick<Generation, 'token' | 'agent' | 'worker'>,
): Generation {
  const name = { provider, id };
  const session = sessionKey(name);
  const previous = refreshGeneration(store, session);
  if (previous) appendEvents(store, previous, abandonChildren(previous));
  const generation = { session, name, ...start, fence: (previous?.fence ?? 0) + 1, roster: createRoster() };
  writeGeneration(store, generation);
  return generation;
}

/** The latest generation, which is first ended if its process is gone. */
export function refreshGeneration(store: Store, session: string): Generation | undefined {
  const generation = readGeneration(store, session);
  return generation && hasDied(generation) ? endGeneration(store, generation) : generation;
}

export function hasDied({ ended, agent }: Generation): boolean {
  return !ended && agent !== undefined && !isAlive(agent);
}

export function endGeneration(store: Store, generation: Generation): Generation {
  const ended = generation.closing ?? { cause: 'unexpected-exit' };
  interruptConversation(generation.roster, generation.name);
  const next = { ...generation, ended, overflow: false, roster: { ...createRoster(), turn: generation.roster.turn } };
  writeGeneration(store, next);
  appendEvents(store, generation, [...abandonChildren(generation), { type: 'session-ended', ...ended }]);
  store.run('UPDATE sessions SET turnOpen = 0 WHERE key = ?', generation.session);
  return next;
}

function abandonChildren({ roster, name }: Generation): RosterChange[] {
  return listTasks(roster, name).map((task) => ({ type: 'ended', task, outcome: 'unknown' }));
}
