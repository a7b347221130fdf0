import type { Firing } from './firings.ts';
import type { Store } from './store.ts';

export function recordFiring(store: Store, firing: Firing): void {
  const { at, provider, event, root, session, isDenied, hasFailed, isQuiet, ...details } = firing;
  const sql = 'INSERT INTO firings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
  const flags = [isDenied, hasFailed, isQuiet].map((flag) => (flag ? 1 : 0));
  store.run(sql, at, provider, event, root, session ?? null, JSON.stringify(details), ...flags);
}
