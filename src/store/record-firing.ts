import { limit } from '../system/limits.ts';
import type { Firing } from './firings.ts';
import type { Store } from './store.ts';
import { dayMs, updateTally } from './tally.ts';

const callsPerTally = 251;

export function recordFiring(store: Store, firing: Firing): void {
  const { at, provider, event, root, session, isDenied, hasFailed, isQuiet, ...details } = firing;
  const sql = 'INSERT INTO firings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
  const flags = [isDenied, hasFailed, isQuiet].map((flag) => (flag ? 1 : 0));
  store.run(sql, at, provider, event, root, session ?? null, JSON.stringify(details), ...flags);
  // The clock picks the calls, which costs the others nothing.
  if (at % callsPerTally === 0) updateTally(store);
}

/** Quiet calls are most of the log, so only those among the latest rows stay. Their runs still count in the tally. */
export function pruneLog(store: Store, cutoff: number): void {
  updateTally(store);
  const sql = 'DELETE FROM firings WHERE at < ? OR isQuiet AND id <= (SELECT max(id) FROM firings) - ?';
  store.run(sql, cutoff, limit('quietFirings', 100_000));
  store.run('DELETE FROM hook_tallies WHERE day < ?', Math.floor(cutoff / dayMs));
}
