import type { Store } from '../store/store.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';

/** One agent conversation, or a worktree's repository session, which holds the work that no conversation owns. */
export interface SessionName {
  provider: string;
  /** The provider's own id; for a repository session, the worktree root. */
  id: string;
}

export interface Session extends SessionName {
  key: string;
  root: string;
  cwd: string;
  /** The agent's process, once a session start or a prompt has shown it. */
  pid: number | null;
  processStarted: string | null;
  startedAt: number;
  updatedAt: number;
  endedAt: number | null;
  /** Counts up from 1 with each turn. */
  turn: number;
  turnOpen: 0 | 1;
  planMode: 0 | 1;
}

export const repositoryProvider = 'repository';

export function sessionKey({ provider, id }: SessionName): string {
  return `${provider}:${id}`;
}

export function parseSessionKey(key: string): SessionName {
  const colon = key.indexOf(':');
  return { provider: key.slice(0, colon), id: key.slice(colon + 1) };
}

export function readSession(store: Store, key: string): Session | undefined {
  return store.get<Session>('SELECT * FROM sessions WHERE key = ?', key);
}

/** Every worktree that has a session of any kind. */
export function listSessionRoots(store: Store): string[] {
  return store.all<{ root: string }>('SELECT DISTINCT root FROM sessions').map(({ root }) => root);
}

/** Finds a session by the provider's own id. Two providers could use the same id, and then the one last active wins. */
export function findSessionById(store: Store, id: string): SessionName | undefined {
  return store.get<SessionName>('SELECT provider, id FROM sessions WHERE id = ? ORDER BY updatedAt DESC', id);
}

/**
 * Finds the open session that has the same agent process as an ended one. A command such as `/clear` starts a new session
 * in that process, while its children, such as our MCP server, still have the old id in their environment.
 */
export function findSuccessor(store: Store, key: string): SessionName | undefined {
  const sql = `SELECT new.provider, new.id FROM sessions AS old JOIN sessions AS new USING (provider, pid, processStarted)
    WHERE old.key = ? AND old.endedAt IS NOT NULL AND new.endedAt IS NULL ORDER BY new.updatedAt DESC`;
  return store.get<SessionName>(sql, key);
}

/** Records that the session is active, creating it if it is new, and returns it. */
export function ensureSession(store: Store, name: SessionName, place: { root: string; cwd: string }): Session {
  const sql = `INSERT INTO sessions (key, provider, id, root, cwd, startedAt, updatedAt) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6)
    ON CONFLICT DO UPDATE SET updatedAt = ?6 RETURNING *`;
  return store.get<Session>(
    sql,
    sessionKey(name),
    name.provider,
    name.id,
    place.root,
    place.cwd,
    Date.now(),
  ) as Session;
}

/** Stores what an event has changed in a session, if anything. */
export function updateSession(store: Store, before: Session, next: Session): void {
  const columns = ['root', 'cwd', 'pid', 'processStarted', 'endedAt', 'turn', 'turnOpen', 'planMode'] as const;
  if (columns.some((column) => next[column] !== before[column])) {
    const sql = `UPDATE sessions SET ${columns.map((column) => `${column} = ?`).join(', ')} WHERE key = ?`;
    store.run(sql, ...columns.map((column) => next[column]), before.key);
  }
}

export function sessionProcess({ pid, processStarted }: Session): ProcessIdentity | undefined {
  return pid === null || processStarted === null ? undefined : { pid, started: processStarted };
}
