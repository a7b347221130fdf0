import type { Decision } from '../protocol/verdict.ts';
import type { Store } from './store.ts';

/** One call from git or an agent. It holds names and outcomes only: commands, prompts and output may carry secrets. */
export interface Firing {
  at: number;
  provider: string;
  event: string;
  root: string;
  session?: string;
  native: string;
  tool?: string;
  decision?: Decision;
  durationMs: number;
  /** `savedMs` is on a cached hook: how long its real run took. */
  hooks: { name: string; status: string; durationMs: number; savedMs?: number }[];
  /** Our own remarks, such as a verdict that the provider could not honour. */
  notes: string[];
}

export type RecordedFiring = Firing & { id: number };

export interface FiringFilter {
  root?: string;
  session?: string;
  afterId?: number;
  /** The newest this many. */
  limit: number;
}

export function recordFiring(store: Store, { at, provider, event, root, session, ...details }: Firing): void {
  const sql = 'INSERT INTO firings (at, provider, event, root, session, details) VALUES (?, ?, ?, ?, ?, ?)';
  store.run(sql, at, provider, event, root, session ?? null, JSON.stringify(details));
}

/** Oldest first. */
export function listFirings(store: Store, { root, session, afterId = 0, limit }: FiringFilter): RecordedFiring[] {
  const rows = store.all<RecordedFiring & { details: string }>(
    `SELECT * FROM firings WHERE id > ?1 AND (?2 IS NULL OR root = ?2) AND (?3 IS NULL OR session = ?3)
     ORDER BY id DESC LIMIT ?4`,
    afterId,
    root ?? null,
    session ?? null,
    limit,
  );
  return rows.reverse().map(({ details, ...row }) => ({ ...row, ...JSON.parse(details) }));
}

/** The latest from each provider. */
export function listLatestFirings(store: Store, root: string): Map<string, Pick<Firing, 'at' | 'event'>> {
  const sql = 'SELECT provider, max(at) AS at, event FROM firings WHERE root = ? GROUP BY provider';
  return new Map(store.all<Firing>(sql, root).map(({ provider, at, event }) => [provider, { at, event }]));
}
