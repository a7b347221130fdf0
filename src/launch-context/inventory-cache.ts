// An inventory is the cached list of MCP servers for one way of launching an agent. Its row also names the worker that
// is running a probe: the provider's own command that lists them.
import type { Store } from '../store/store.ts';
import { isAlive, type ProcessIdentity } from '../system/process/processes.ts';
import type { KnownServer } from './known-servers.ts';

export interface Inventory {
  /** The last list, fresh or not. */
  servers: KnownServer[] | undefined;
  /** A probe is `not-due` while the list is fresh, or when one has only just failed. */
  state: 'not-due' | 'probing' | 'due';
}

interface Row {
  servers: string | null;
  checkedAt: number | null;
  failedAt: number | null;
  workerPid: number;
  workerStarted: string;
  claimedAt: number | null;
}

const freshMs = 5 * 60_000;
const retryMs = 30_000;
const unusedMs = 24 * 3_600_000;
// How long a worker's claim lasts: longer than any probe, so that only a stopped worker loses it while it lives.
const claimMs = 30_000;

/** Marks the entry as used, and deletes those that nothing uses. */
export function touchInventory(store: Store, key: string): void {
  const now = Date.now();
  store.run('DELETE FROM inventories WHERE usedAt < ?', now - unusedMs);
  store.run('INSERT INTO inventories (key, usedAt) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET usedAt = ?2', key, now);
}

export function readInventory(store: Store, key: string): Inventory {
  const row = store.get<Row>('SELECT * FROM inventories WHERE key = ?', key);
  return { servers: row?.servers ? JSON.parse(row.servers) : undefined, state: row ? findState(row) : 'due' };
}

export function recordClaim(store: Store, key: string, { pid, started }: ProcessIdentity): void {
  const sql = 'UPDATE inventories SET workerPid = ?, workerStarted = ?, claimedAt = ? WHERE key = ?';
  store.run(sql, pid, started, Date.now(), key);
}

export function recordServers(store: Store, key: string, servers: readonly KnownServer[]): void {
  const sql = 'UPDATE inventories SET servers = ?, checkedAt = ?, failedAt = NULL, claimedAt = NULL WHERE key = ?';
  store.run(sql, JSON.stringify(servers), Date.now(), key);
}

export function recordFailure(store: Store, key: string): void {
  store.run('UPDATE inventories SET failedAt = ?, claimedAt = NULL WHERE key = ?', Date.now(), key);
}

function findState({ checkedAt, failedAt, claimedAt, workerPid, workerStarted }: Row): Inventory['state'] {
  if (isWithin(checkedAt, freshMs) || isWithin(failedAt, retryMs)) return 'not-due';
  return isWithin(claimedAt, claimMs) && isAlive({ pid: workerPid, started: workerStarted }) ? 'probing' : 'due';
}

/**
 * Whether `time` is less than `spanMs` ago. One in the future is not: the clock was set back, so its age is unknown.
 */
function isWithin(time: number | null, spanMs: number): boolean {
  const now = Date.now();
  return time !== null && time <= now && now - time < spanMs;
}
