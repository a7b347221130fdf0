import type { Store } from './store.ts';

/**
 * Several settings entries can deliver one event, in any order or at once, and two events can have the same payload.
 * So each entry counts its deliveries of a payload, and the first to reach a new count handles that event.
 */
export function isFirstSighting(store: Store, payloadHash: string, entry: string): boolean {
  const now = Date.now();
  store.run('DELETE FROM sightings WHERE at < ?', now - 3_600_000);
  const sql = 'SELECT coalesce(max(count), 0) AS highest FROM sightings WHERE payload = ?';
  const highest = store.get<{ highest: number }>(sql, payloadHash)?.highest ?? 0;
  const own = store.get<{ count: number }>(
    'INSERT INTO sightings VALUES (?1, ?2, 1, ?3) ON CONFLICT DO UPDATE SET count = count + 1, at = ?3 RETURNING count',
    payloadHash,
    entry,
    now,
  );
  return (own?.count ?? 1) > highest;
}

export function isSighted(store: Store, payloadHash: string, exceptEntry = ''): boolean {
  return store.get('SELECT 1 FROM sightings WHERE payload = ? AND entry != ?', payloadHash, exceptEntry) !== undefined;
}
