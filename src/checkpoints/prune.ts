import { existsSync } from 'node:fs';
import type { Store } from '../store/store.ts';
import { debug, debugError } from '../system/debug.ts';
import { limit, MiB, retentionMs } from '../system/limits.ts';
import {
  type Archive,
  emptyLogIfLong,
  mainArchive,
  measurePages,
  readArchive,
  tryToEmptyLog,
  writeArchive,
} from './archive.ts';
import { type Clone, deleteCheckpoint } from './checkpoint.ts';

const hourMs = 3_600_000;

interface Victim {
  number: number;
  id: string;
}

/** Deletes the checkpoints that have aged out. A save does so too, but there may be none for a long time. */
export function pruneCheckpoints(): void {
  const archive = mainArchive();
  if (existsSync(archive.path)) enforceLimits(archive, { cloneId: null, commonDirectory: '' }, []);
}

/**
 * Deletes what is too old, and then what does not fit, starting with this clone's. Each goes in a transaction of its
 * own, so no save waits long. It never throws, since nothing is lost by keeping too much.
 */
export function enforceLimits(archive: Archive, clone: Clone, spared: readonly string[]): void {
  const findVictim = (store: Store): Victim | undefined =>
    findExpired(store, spared) ?? findEvictable(store, clone, spared);
  const deleteVictim = (store: Store): boolean => {
    const victim = findVictim(store);
    if (!victim) return false;
    deleteCheckpoint(store, victim.number);
    debug(`checkpoint ${victim.id}: pruned`);
    return true;
  };
  try {
    if (readArchive(archive, findVictim)) {
      while (writeArchive(archive, deleteVictim)) emptyLogIfLong(archive);
      tryToEmptyLog(archive);
    } else emptyLogIfLong(archive);
  } catch (error) {
    debugError('pruning checkpoints', error);
  }
}

const mayGo = 'pinned = 0 AND id NOT IN (SELECT value FROM json_each(?1))';

function findExpired(store: Store, spared: readonly string[]): Victim | undefined {
  const cutoff = Date.now() - retentionMs();
  return store.get(`SELECT number, id FROM checkpoints WHERE ${mayGo} AND usedAt < ?2`, JSON.stringify(spared), cutoff);
}

/**
 * The next to go while the archive is too large. Those of the last hour go last, because the person has just been given
 * their ids. One that could never fit is exempt for that hour and then goes first, so that it does not evict all others.
 */
function findEvictable(store: Store, clone: Clone, spared: readonly string[]): Victim | undefined {
  const room = limit('checkpointStoreBytes', 1024 * MiB);
  const { pages, pageBytes } = measurePages(store);
  const size = pages * pageBytes;
  if (size <= room) return undefined;
  const recent = Date.now() - limit('checkpointGraceMs', hourMs);
  const exempt = store.get<{ bytes: number }>(
    `SELECT total(length(bytes)) AS bytes FROM chunks WHERE number IN (SELECT chunk FROM uses WHERE checkpoint IN
       (SELECT number FROM checkpoints WHERE pinned OR (bytes > ? AND usedAt >= ?)))`,
    ...[room, recent],
  );
  if (size - Number(exempt?.bytes) <= room) return undefined;
  return store.get(
    `SELECT number, id FROM checkpoints WHERE ${mayGo} AND NOT (bytes > ?2 AND usedAt >= ?3)
     ORDER BY bytes > ?2 DESC, usedAt >= ?3, ifnull(cloneId = ?4, 0) OR commonDirectory = ?5 DESC, usedAt, number LIMIT 1`,
    ...[JSON.stringify(spared), room, recent, clone.cloneId, clone.commonDirectory],
  );
}
