import type { Store } from '../../store/store.ts';

/** Text for the model, from an event on which the provider takes none. */
interface HeldContext {
  /** A later text on the same topic replaces it, even an empty one. */
  topic: string;
  text: string;
  isFailure: boolean;
  at: number;
}

export function holdContext(store: Store, session: string, { topic, text, isFailure, at }: HeldContext): void {
  const sql = `INSERT INTO held_context VALUES (?1, ?2, ?3, ?4, ?5)
    ON CONFLICT DO UPDATE SET text = ?3, isFailure = ?4, at = ?5 WHERE at <= ?5`;
  store.run(sql, session, topic, text, isFailure ? 1 : 0, at);
}

export function hasHeldFailure(store: Store, session: string): boolean {
  return store.get('SELECT 1 FROM held_context WHERE session = ? AND isFailure', session) !== undefined;
}

/** Removes and returns the held texts, oldest first and each once. */
export function takeHeldContext(store: Store, session: string): string[] {
  const rows = store.all<HeldContext>('DELETE FROM held_context WHERE session = ? RETURNING text, at', session);
  return [...new Set(rows.sort((a, b) => a.at - b.at).map(({ text }) => text))].filter(Boolean);
}
