import type { ChildOutcome } from '../../providers/contracts/children.ts';
import type { Store } from '../../store/store.ts';
import type { Task } from './roster.ts';

export interface GenerationEnding {
  cause: 'requested-close' | 'unexpected-exit';
  reason?: 'admission-failed';
}

export type RosterChange =
  | { type: 'live' | 'removed'; task: Task }
  | { type: 'ended'; task: Task; outcome: ChildOutcome }
  | ({ type: 'session-ended' } & GenerationEnding);

export type SessionEvent = RosterChange & { at: number; generation: string; fence: number };

export function appendEvents(
  store: Store,
  { session, token, fence }: { session: string; token: string; fence: number },
  changes: readonly RosterChange[],
): void {
  for (const change of changes) {
    const details = JSON.stringify({ ...omitCommandLine(change), generation: token, fence });
    store.run('INSERT INTO session_events (session, at, details) VALUES (?, ?, ?)', session, Date.now(), details);
  }
}

/** A session's history, oldest first. */
export function listEvents(store: Store, session: string): SessionEvent[] {
  const sql = 'SELECT at, details FROM session_events WHERE session = ? ORDER BY sequence';
  return store
    .all<{ at: number; details: string }>(sql, session)
    .map(({ at, details }) => ({ at, ...JSON.parse(details) }));
}

/** Leaves a command's text out of the history. It may carry a secret, so it is kept only while the command runs. */
function omitCommandLine(change: RosterChange): RosterChange {
  if (!('task' in change) || change.task.kind !== 'command') return change;
  return { ...change, task: { id: change.task.id, kind: 'command' } };
}
