import { statSync } from 'node:fs';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { describeError } from '../system/errors.ts';
import { displayPath, statePath } from '../system/paths.ts';
import {
  checkVersion,
  isCorruption,
  isIoError,
  isWriteRefusal,
  moveAside,
  openDatabase,
  openDatabaseToRead,
  versionQuery,
} from './open-database.ts';

/** The database inside one transaction. Values are always bound to `?`, never put in the SQL. */
export interface Store {
  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number;
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[];
}

class StoreError extends Error {
  override name = 'StoreError';
}

let connection: DatabaseSync | undefined;
let inode: number | undefined;
let hasNestedFailure = false;
// Otherwise a long-lived worker's statements pile up outside the heap until they are collected.
const statements = new Map<string, StatementSync>();

/** One write transaction. `work` must not wait for anything, since it holds the lock. Nested calls join the outer one. */
export function transact<Result>(work: (store: Store) => Result): Result {
  return withTransaction('BEGIN IMMEDIATE', work);
}

/** One consistent view, which takes no lock. */
export function query<Result>(work: (store: Store) => Result): Result {
  try {
    return withTransaction('BEGIN', work);
  } catch (error) {
    if (connection || !isStoreUnwritable(error)) throw error;
    return queryWithoutWriting(work, error);
  }
}

/**
 * One write transaction that every call made during `work` joins. It is all or nothing, even where `work` catches the
 * failure of one of them. Nothing else in the process may use the store meanwhile.
 */
export async function transactAcross<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const database = connect();
  const store = wrap(database);
  store.run('BEGIN IMMEDIATE');
  hasNestedFailure = false;
  try {
    // A newer version may have migrated it since we connected.
    checkVersion(store.get(versionQuery));
    const result = await work(store);
    if (hasNestedFailure) throw new Error('a part of the transaction failed');
    store.run('COMMIT');
    return result;
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}

export function isStoreError(error: unknown): error is StoreError {
  return error instanceof StoreError;
}

/** The state is read-only, or its disk or quota is full. */
export function isStoreUnwritable(error: unknown): boolean {
  return isStoreError(error) && isWriteRefusal(error.cause);
}

/** On a connection of its own, so that the next call tries an ordinary one again. Any failure is that of `obstacle`. */
function queryWithoutWriting<Result>(work: (store: Store) => Result, obstacle: unknown): Result {
  let database: DatabaseSync | undefined;
  try {
    database = openDatabaseToRead(databasePath());
    const store = wrap(database, new Map());
    store.run('BEGIN');
    checkVersion(store.get(versionQuery));
    return work(store);
  } catch (error) {
    throw error instanceof Error && 'errcode' in error ? obstacle : error;
  } finally {
    database?.close();
  }
}

function withTransaction<Result>(begin: string, work: (store: Store) => Result): Result {
  const database = connect();
  if (database.isTransaction) return joinTransaction(database, work);
  try {
    database.exec(begin);
    const result = work(wrap(database));
    database.exec('COMMIT');
    return result;
  } catch (error) {
    if (database.isTransaction) database.exec('ROLLBACK');
    throw error instanceof Error && 'errcode' in error ? explain(error) : error;
  }
}

function joinTransaction<Result>(database: DatabaseSync, work: (store: Store) => Result): Result {
  try {
    return work(wrap(database));
  } catch (error) {
    hasNestedFailure = true;
    throw error;
  }
}

function connect(): DatabaseSync {
  try {
    if (connection?.isTransaction) return connection;
    const current = statSync(databasePath(), { throwIfNoEntry: false })?.ino;
    // A long-lived worker must follow when the database is moved aside or deleted.
    if (connection && current === inode) return connection;
    inode = current;
    connection = undefined;
    statements.clear();
    connection = openDatabase(databasePath());
    inode ??= statSync(databasePath()).ino;
    return connection;
  } catch (error) {
    throw explain(error);
  }
}

function explain(error: unknown): Error {
  const path = databasePath();
  let message = `cannot use the state database ${displayPath(path)}: ${describeError(error)}.`;
  if (isIoError(error)) message += ' Its disk or your quota may be full.';
  if (isCorruption(error)) {
    connection = undefined;
    const destination = moveAside(path, inode);
    if (destination)
      message = `the state database was corrupt. It is now ${displayPath(destination)}, and a new one takes its place.`;
  }
  return new StoreError(message, { cause: error });
}

/** A connection as a `Store`. `prepared` keeps its statements. */
export function wrap(database: DatabaseSync, prepared = statements): Store {
  const prepare = (sql: string): StatementSync => {
    const statement = prepared.get(sql) ?? database.prepare(sql);
    prepared.set(sql, statement);
    return statement;
  };
  return {
    run: (sql, ...values) => Number(prepare(sql).run(...values).changes),
    get: <Row>(sql: string, ...values: SQLInputValue[]) => prepare(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: SQLInputValue[]) => prepare(sql).all(...values) as Row[],
  };
}

function databasePath(): string {
  return statePath('state.db');
}
