// Looks into, and fills, the state directory of a scratch home.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Scratch } from './scratch.ts';

export function stateOf({ home }: Scratch, ...segments: string[]): string {
  return join(home, '.local/state/agenthooks', ...segments);
}

export function openStore(scratch: Scratch): DatabaseSync {
  return new DatabaseSync(stateOf(scratch, 'state.db'), { timeout: 5000 });
}

/** Copies a table's only row until it has `count`. */
export function multiplyRow(database: DatabaseSync, table: string, count: number): void {
  const columns = database
    .prepare(`SELECT group_concat(name) AS names FROM pragma_table_info('${table}') WHERE NOT pk`)
    .get()?.names;
  database.exec(`WITH RECURSIVE copies (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ${count})
    INSERT INTO ${table} (${columns}) SELECT ${columns} FROM ${table}, copies`);
}
