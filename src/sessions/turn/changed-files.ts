// What a session changed in a worktree. Each change gets a rising number, and each hook remembers the number it passed at.
import type { WorktreeSnapshot } from '../../git/changes/snapshot.ts';
import type { Store } from '../../store/store.ts';

export interface SessionPlace {
  session: string;
  root: string;
}

/** The snapshot with which the next stop compares. One that 0.1.0 stored has neither `at` nor `reflog`. */
export interface Baseline extends WorktreeSnapshot {
  /** When it was taken. */
  at?: number;
  /** Where HEAD's reflog ended. */
  reflog?: number;
}

/** One stop hook in one worktree, as it bears on the conversation or on one subagent. */
export interface Gate extends SessionPlace {
  hook: string;
  agent: string;
}

export function readBaseline(store: Store, { session, root }: SessionPlace): Baseline | undefined {
  const row = store.get<{ snapshot: string }>(
    'SELECT snapshot FROM baselines WHERE session = ? AND root = ?',
    session,
    root,
  );
  return row && JSON.parse(row.snapshot);
}

export function writeBaseline(store: Store, { session, root }: SessionPlace, snapshot: Baseline): void {
  store.run('INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, 0)', session, root, JSON.stringify(snapshot));
}

/**
 * The state of a session's baseline. It is `closed` when its turn ended with a stop, so that all the session's changes
 * have been recorded.
 */
export function readBaselineState(store: Store, { session, root }: SessionPlace): 'missing' | 'open' | 'closed' {
  const row = store.get<{ settled: number }>(
    'SELECT settled FROM baselines WHERE session = ? AND root = ?',
    session,
    root,
  );
  if (!row) return 'missing';
  return row.settled ? 'closed' : 'open';
}

export function setBaselineClosed(store: Store, { session, root }: SessionPlace, isClosed: boolean): void {
  store.run('UPDATE baselines SET settled = ? WHERE session = ? AND root = ?', Number(isClosed), session, root);
}

/** The worktrees where the session may have changes that no stop has recorded, or that a hook has just failed on. */
export function listOpenRoots(store: Store, session: string): string[] {
  const sql = `SELECT root FROM baselines WHERE session = ?1 UNION SELECT root FROM tool_calls WHERE session = ?1
    EXCEPT SELECT root FROM baselines WHERE session = ?1 AND settled`;
  return store.all<{ root: string }>(sql, session).map(({ root }) => root);
}

export function recordChanges(store: Store, { session, root }: SessionPlace, paths: readonly string[]): void {
  const sql = 'INSERT OR REPLACE INTO changed_files (session, root, path) SELECT ?, ?, value FROM json_each(?)';
  store.run(sql, session, root, JSON.stringify(paths));
}

export function listChangesSincePass(store: Store, { session, root }: SessionPlace, hook: string): string[] {
  const sql = `SELECT path FROM changed_files WHERE session = ?1 AND root = ?2 AND sequence > coalesce(
    (SELECT sequence FROM hook_passes WHERE session = ?1 AND root = ?2 AND hook = ?3), 0) ORDER BY path`;
  return store.all<{ path: string }>(sql, session, root, hook).map(({ path }) => path);
}

export function readLatestChange(store: Store): number {
  return store.get<{ latest: number }>('SELECT coalesce(max(sequence), 0) AS latest FROM changed_files')?.latest ?? 0;
}

export function recordPass(store: Store, { session, root }: SessionPlace, hook: string, sequence: number): void {
  store.run('INSERT OR REPLACE INTO hook_passes VALUES (?, ?, ?, ?)', session, root, hook, sequence);
  store.run('DELETE FROM hook_failures WHERE session = ? AND root = ? AND hook = ?', session, root, hook);
}

/** Notes that a hook's failure on the changes up to `sequence` has been dealt with. */
export function recordFailure(store: Store, { session, root, hook, agent }: Gate, sequence: number): void {
  store.run('INSERT OR REPLACE INTO hook_failures VALUES (?, ?, ?, ?, ?)', session, root, hook, agent, sequence);
}

/** Whether the hook's failure has been dealt with before, and the session has changed nothing since. */
export function isRepeatedFailure(store: Store, { session, root, hook, agent }: Gate): boolean {
  const sql = `SELECT 1 FROM hook_failures WHERE session = ?1 AND root = ?2 AND hook = ?3 AND agent = ?4
    AND sequence >= (SELECT coalesce(max(sequence), 0) FROM changed_files WHERE session = ?1 AND root = ?2)`;
  return store.get(sql, session, root, hook, agent) !== undefined;
}
