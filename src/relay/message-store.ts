import { sessionKey } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { awaitsPrompt, type Draft, isDelivered, isPending, type Message } from './message.ts';

interface Row {
  number: number;
  details: string;
}

/** Stores a new message. Its attempt is a placeholder, so call `beginAttempt` in the same transaction. */
export function insertMessage(store: Store, draft: Draft): Message {
  const details = JSON.stringify({ ...draft, createdAt: Date.now(), attempt: { status: 'skipped' } });
  const sql =
    'INSERT INTO messages (session, root, keyScope, key, open, details) VALUES (?, ?, ?, ?, 0, ?) RETURNING *';
  const row = store.get<Row>(sql, sessionKey(draft.target), draft.root, keyScope(draft), draft.key ?? null, details);
  return parseRow(row as Row);
}

export function saveMessage(store: Store, message: Message): void {
  const { id, ...details } = message;
  const isOpen = isPending(message) || awaitsPrompt(message) || message.attempt.worker !== undefined;
  store.run(
    'UPDATE messages SET session = ?, open = ?, deliveredAt = ?, details = ? WHERE number = ?',
    sessionKey(message.target),
    Number(isOpen),
    isDelivered(message) ? Date.now() : null,
    JSON.stringify(details),
    numberOf(id),
  );
}

export function findByKey(store: Store, draft: Draft): Message | undefined {
  return selectMessages(store, 'keyScope = ? AND key = ?', keyScope(draft), draft.key ?? null)[0];
}

export function selectById(store: Store, id: string): Message {
  const [message] = selectMessages(store, 'number = ?', numberOf(id.trim()));
  if (!message) throw new Error(`unknown message "${id}".`);
  return message;
}

/** Selects messages, oldest first. `condition` is the SQL that follows WHERE. */
export function selectMessages(store: Store, condition: string, ...values: (string | number | null)[]): Message[] {
  const rows = store.all<Row>(`SELECT number, details FROM messages WHERE ${condition}`, ...values);
  return rows.sort((a, b) => a.number - b.number).map(parseRow);
}

export function pruneMessages(store: Store, cutoff: number): void {
  store.run('DELETE FROM messages WHERE deliveredAt < ? AND open = 0', cutoff);
  // Findings that were withdrawn or never taken are still in the ledger.
  store.run(
    `DELETE FROM messages WHERE details -> '$.result.findings' IS NOT NULL AND details ->> 'createdAt' < ?`,
    cutoff,
  );
}

/**
 * Where a message's key must be unique: in its session, or for a hook's result in its worktree, since a result may pass
 * to another session.
 */
function keyScope({ result, root, target }: Draft): string {
  return result ? root : sessionKey(target);
}

function numberOf(id: string): number {
  return Number(/^msg-(\d+)$/.exec(id)?.[1] ?? 0);
}

function parseRow({ number, details }: Row): Message {
  return { id: `msg-${number}`, ...JSON.parse(details) };
}
