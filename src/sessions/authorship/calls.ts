// When each session's tool calls ran, and which files they named. A file's change time is compared with these later.
import type { Store } from '../../store/store.ts';
import type { SessionPlace } from '../turn/changed-files.ts';

/** An `edit` changes only the files that it names. A `background` command goes on after its call has ended. */
export type CallKind = 'edit' | 'command' | 'background';

/** One call, as it concerns one worktree. */
export interface ToolCall extends SessionPlace {
  /** The subagent that made it; empty for the conversation itself. */
  agent: string;
  /** The session whose job this session runs as. */
  actsFor: string | null;
  /** Pairs its start with its end: the provider's id, or else `#` and a hash. Empty for a run of our fixers. */
  key: string;
  kind: CallKind;
  /** Relative to the root. A directory stands for the deletion of what is in it. */
  files: string[];
  startedAt: number;
  endedAt: number | null;
  /** Why a change in its time may hold someone else's work; null if there is no reason to think so. */
  doubt: Doubt | null;
}

/**
 * - `asked`: it waited for the person's permission, and they may have been editing.
 * - `unseen`: we did not see it start, or end, or succeed.
 * - `carries`: it moves or brings back content that was written earlier.
 */
export type Doubt = 'asked' | 'unseen' | 'carries';

export type StoredCall = ToolCall & { id: number };

export function insertCall(store: Store, call: ToolCall): void {
  const { session, root, agent, actsFor, key, kind, files, startedAt, endedAt, doubt } = call;
  const sql = 'INSERT INTO tool_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
  store.run(sql, session, root, agent, actsFor, key, kind, JSON.stringify(files), startedAt, endedAt, doubt);
}

export function updateCall(store: Store, { id, kind, files, endedAt, doubt }: StoredCall): void {
  const sql = 'UPDATE tool_calls SET kind = ?, files = ?, endedAt = ?, doubt = ? WHERE id = ?';
  store.run(sql, kind, JSON.stringify(files), endedAt, doubt, id);
}

/**
 * The open call that an end belongs to, with a row for each of its worktrees. A hook may have rewritten the input of a
 * call without an id, so the newest such call stands in where none has the key.
 */
export function findOpenCall(
  store: Store,
  { session, agent, key, kind }: Pick<ToolCall, 'session' | 'agent' | 'key' | 'kind'>,
): StoredCall[] {
  const open = selectCalls(store, 'session = ? AND endedAt IS NULL AND agent = ?', session, agent);
  const found =
    open.find((call) => call.key === key) ?? open.findLast((call) => call.key[0] === '#' && call.kind === kind);
  return open.filter((call) => call.key === found?.key && call.startedAt === found.startedAt);
}

/** Notes that an agent's open calls may be waiting for the person. A permission request does not say which one is. */
export function markAsked(store: Store, session: string, agent: string, kind: CallKind): void {
  const sql = `UPDATE tool_calls SET doubt = 'asked'
    WHERE session = ? AND endedAt IS NULL AND agent = ? AND kind = ? AND doubt IS NULL`;
  store.run(sql, session, agent, kind);
}

/** Ends the calls whose own end never came: those of one agent, or with no `agent` all, the background ones too. */
export function closeCalls(store: Store, session: string, agent?: string): void {
  const sql = `UPDATE tool_calls SET endedAt = ?1, doubt = 'unseen'
    WHERE session = ?2 AND endedAt IS NULL AND (?3 IS NULL OR (agent = ?3 AND kind != 'background'))`;
  store.run(sql, Date.now(), session, agent ?? null);
}

/** Ends the session's background commands, since no event tells when they really do. */
export function closeBackgroundCalls(store: Store, session: string): void {
  const sql = `UPDATE tool_calls SET endedAt = ? WHERE session = ? AND endedAt IS NULL AND kind = 'background'`;
  store.run(sql, Date.now(), session);
}

/** When the session's last call ended, or else when the session began. */
export function readLastEnd(store: Store, session: string): number {
  const sql = `SELECT coalesce((SELECT max(endedAt) FROM tool_calls WHERE session = ?1), startedAt) AS at
    FROM sessions WHERE key = ?1`;
  return store.get<{ at: number }>(sql, session)?.at ?? 0;
}

/** Whether any call of the session has been seen from its start to its end. */
export function hasSeenCall(store: Store, session: string): boolean {
  const sql = `SELECT 1 FROM tool_calls WHERE session = ? AND endedAt IS NOT NULL AND doubt IS NOT 'unseen' AND key != ''`;
  return store.get(sql, session) !== undefined;
}

/** The calls in a worktree that were still running at `since`, or began later. */
export function listCalls(store: Store, root: string, since: number): StoredCall[] {
  return selectCalls(store, 'root = ? AND (endedAt IS NULL OR endedAt >= ?)', root, since);
}

function selectCalls(store: Store, clause: string, ...values: (string | number)[]): StoredCall[] {
  return store
    .all<Omit<StoredCall, 'files'> & { files: string }>(
      `SELECT * FROM tool_calls WHERE ${clause} ORDER BY id`,
      ...values,
    )
    .map((row) => ({ ...row, files: JSON.parse(row.files) }));
}
