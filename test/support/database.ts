import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/** Runs one statement on the database in a state directory, and returns its rows. Without a database there are none. */
export function queryState(state, sql, ...values) {
  const path = join(state, 'state.db');
  if (!existsSync(path)) return [];
  using database = new DatabaseSync(path, { timeout: 30_000 });
  return database.prepare(sql).all(...values);
}
