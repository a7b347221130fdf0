import type { Store } from '../../store/store.ts';
import { limit } from '../../system/limits.ts';

export function continuationLimit(): number {
  return limit('stopContinuations', 3);
}

/**
 * Counts one more continuation of a turn by a stop hook. False once there have been as many as one prompt from the
 * person allows. Each subagent has its own count.
 */
export function claimContinuation(store: Store, session: string, subagent = ''): boolean {
  const sql = 'INSERT INTO continuations VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1 WHERE count < ?';
  return store.run(sql, session, subagent, continuationLimit()) > 0;
}

export function resetContinuations(store: Store, session: string): void {
  store.run('DELETE FROM continuations WHERE session = ?', session);
}
