import type { Store } from '../store/store.ts';
import { limit, retentionMs } from '../system/limits.ts';
import { isAlive } from '../system/process/processes.ts';
import { pruneHistories } from './authorship/history.ts';
import { type Session, sessionProcess } from './session.ts';

const dayMs = 86_400_000;

/**
 * Claims the day's pruning, and returns the time before which finished things are to go. Undefined if it has been
 * claimed already.
 */
export function claimPruning(store: Store): number | undefined {
  const now = Date.now();
  const sql = `INSERT INTO chores VALUES ('prune', ?1) ON CONFLICT DO UPDATE SET at = ?1 WHERE abs(?1 - at) >= ?2`;
  return store.run(sql, now, limit('pruneIntervalMs', dayMs)) ? now - retentionMs() : undefined;
}

/** Deletes the calls and sessions from before the cutoff, except a session whose agent is still running it. */
export function pruneSessions(store: Store, cutoff: number): void {
  store.run('DELETE FROM tool_calls WHERE endedAt < ?', cutoff);
  pruneHistories(store, cutoff);
  for (const session of store.all<Session>('SELECT * FROM sessions WHERE updatedAt < ?', cutoff)) {
    const agent = sessionProcess(session);
    if (session.endedAt === null && agent && isAlive(agent)) continue;
    store.run('DELETE FROM sessions WHERE key = ?', session.key);
  }
}
