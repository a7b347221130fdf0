import type { Store } from '../../../store/store.ts';
import { limit, MiB } from '../../../system/limits.ts';

export interface CachedPass {
  /** How long the real run took. */
  durationMs: number;
  /** The id of the record of what the run read, if it has one. */
  reads?: string | null;
}

export function findCachedPass(store: Store, key: string): CachedPass | undefined {
  return store.get('SELECT durationMs, reads FROM cached_passes WHERE key = ?', key);
}

export function cachePass(store: Store, key: string, { durationMs, reads = null }: CachedPass): void {
  const sql = 'INSERT OR REPLACE INTO cached_passes (key, at, durationMs, reads) VALUES (?, ?, ?, ?)';
  store.run(sql, key, Date.now(), durationMs, reads);
}

export function forgetPass(store: Store, key: string): void {
  store.run('DELETE FROM cached_passes WHERE key = ?', key);
}

export function readCachedReads(store: Store, id: string): string | undefined {
  return store.get<{ record: string }>('SELECT record FROM cached_reads WHERE id = ?', id)?.record;
}

/** Keeps a record of what a run read. A large project's has megabytes, so the oldest go at once when room runs out. */
export function cacheReads(store: Store, id: string, record: string): void {
  if (store.run('UPDATE cached_reads SET at = ? WHERE id = ?', Date.now(), id) > 0) return;
  store.run('INSERT INTO cached_reads VALUES (?, ?, ?, ?)', id, Date.now(), record.length, record);
  const totals = 'SELECT id, sum(size) OVER (ORDER BY at DESC) AS total FROM cached_reads';
  const sql = `DELETE FROM cached_reads WHERE id IN (SELECT id FROM (${totals}) WHERE total > ?)`;
  store.run(sql, limit('cachedReadsBytes', 32 * MiB));
}

export function pruneCachedPasses(store: Store, cutoff: number): void {
  const overflow = 'SELECT key FROM cached_passes ORDER BY at DESC LIMIT -1 OFFSET ?';
  store.run(`DELETE FROM cached_passes WHERE at < ? OR key IN (${overflow})`, cutoff, limit('cachedPasses', 10_000));
  store.run('DELETE FROM cached_reads WHERE at < ?', cutoff);
}
