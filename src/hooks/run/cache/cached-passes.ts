import type { Store } from '../../../store/store.ts';
import { limit } from '../../../system/limits.ts';

export function hasCachedPass(store: Store, key: string): boolean {
  return store.get('SELECT 1 FROM cached_passes WHERE key = ?', key) !== undefined;
}

export function cachePass(store: Store, key: string): void {
  store.run('INSERT OR REPLACE INTO cached_passes VALUES (?, ?)', key, Date.now());
}

export function forgetPass(store: Store, key: string): void {
  store.run('DELETE FROM cached_passes WHERE key = ?', key);
}

export function pruneCachedPasses(store: Store, cutoff: number): void {
  const overflow = 'SELECT key FROM cached_passes ORDER BY at DESC LIMIT -1 OFFSET ?';
  store.run(`DELETE FROM cached_passes WHERE at < ? OR key IN (${overflow})`, cutoff, limit('cachedPasses', 10_000));
}
