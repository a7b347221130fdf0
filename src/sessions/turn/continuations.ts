import type { Store } from '../../store/store.ts';
import { limit } from '../../system/limits.ts';

export function continuationLimit(): number {
  return limit('stopContinuations', 3);
}

/** False once the turn has been continued as often as one prompt from the person allows. Subagents count apart. */
export function claimContinuation(store: Store, session: string, subagent = ''): boolean {
  const sql = 'INSERT INTO continuations VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1 WHERE count < ?';
  return store.run(sql, session, subagent, continuationLimit()) > 0;
}

export function resetContinuations(store: Store, session: string): void {
  store.run('DELETE FROM continuations WHERE session = ?', session);
}
