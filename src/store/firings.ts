import type { Decision } from '../protocol/verdict.ts';
import type { Store } from './store.ts';

/** One call from git or an agent. It holds texts only if something was refused or went wrong, and then masked. */
export interface Firing {
  at: number;
  provider: string;
  event: string;
  root: string;
  session?: string;
  subagent?: { id: string; type: string };
  native: string;
  tool?: string;
  command?: string;
  paths?: string[];
  decision?: Decision;
  /** Why it was denied or asked about, where no hook of its own says so. */
  reason?: string;
  durationMs: number;
  hooks: FiredHook[];
  /** Our own remarks, such as a verdict that the provider could not honour. */
  notes: string[];
  /** A tool call, prompt, commit or push was denied, or asked about. */
  isDenied?: boolean;
  /** A hook failed or crashed, or none could run. A guard that denies has not failed. */
  hasFailed?: boolean;
  /** No hook matched, or only built-in guards that had nothing to say. */
  isQuiet?: boolean;
}

export interface FiredHook {
  name: string;
  /** `failed` also stands for a hook that denied, and `passed` for one that asked. */
  status: string;
  durationMs: number;
  /** On a cached hook: how long its real run took. */
  savedMs?: number;
  /** What the hook itself answered. */
  decision?: Decision;
  /** Such as `exit 1`. */
  cause?: string;
  reason?: string;
  /** The end of what it printed. */
  output?: string;
}

export type RecordedFiring = Firing & { id: number };

export interface FiringFilter {
  id?: number;
  root?: string;
  session?: string;
  afterId?: number;
  /** From this time on. */
  since?: number;
  hook?: string;
  /** Only those that were denied or asked about. With `failed`, those of either kind. */
  denied?: boolean;
  failed?: boolean;
  hidesQuiet?: boolean;
  /** The newest this many. */
  limit: number;
}

/** Oldest first. */
export function listFirings(store: Store, filter: FiringFilter): RecordedFiring[] {
  const { id, root, session, afterId, since, hook, denied, failed, hidesQuiet, limit } = filter;
  const comparisons = Object.entries({
    'id = ?': id,
    'id > ?': afterId,
    'at >= ?': since,
    'root = ?': root,
    'session = ?': session,
    // A quote inside a text is escaped, so only a hook's own entry reads like this.
    'instr(details, ?)': hook && `{"name":${JSON.stringify(hook)},`,
  }).filter((entry): entry is [string, string | number] => entry[1] !== undefined);
  const kinds = [denied && 'isDenied', failed && 'hasFailed'].filter(Boolean).join(' OR ');
  const conditions = [`(${kinds || 1})`, hidesQuiet ? 'NOT isQuiet' : '1', ...comparisons.map(([sql]) => sql)];
  const rows = store.all<RecordedFiring & { details: string }>(
    `SELECT * FROM firings WHERE ${conditions.join(' AND ')} ORDER BY id DESC LIMIT ?`,
    ...comparisons.map(([, value]) => value),
    limit,
  );
  return rows.reverse().map(({ details, isDenied, hasFailed, isQuiet, ...row }) => ({
    ...row,
    ...JSON.parse(details),
    ...{ isDenied: Boolean(isDenied), hasFailed: Boolean(hasFailed), isQuiet: Boolean(isQuiet) },
  }));
}

/** The latest from each provider. */
export function listLatestFirings(store: Store, root: string): Map<string, Pick<Firing, 'at' | 'event'>> {
  const sql = 'SELECT provider, max(at) AS at, event FROM firings WHERE root = ? GROUP BY provider';
  return new Map(store.all<Firing>(sql, root).map(({ provider, at, event }) => [provider, { at, event }]));
}
