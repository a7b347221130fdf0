import { closeSync, openSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { unlessMissing } from '../system/files.ts';
import { limit } from '../system/limits.ts';
import { makePrivateDirectory } from '../system/paths.ts';
import { sleepSync } from '../system/stdio.ts';
import { migrations } from './migrations.ts';

export const versionQuery = 'PRAGMA user_version';

const sqliteCodes = { busy: 5, readOnly: 8, ioError: 10, corrupt: 11, full: 13, notADatabase: 26 };

export function openDatabase(path: string): DatabaseSync {
  // SQLite would create the file world-readable, and gives its side files the same mode. An existing file is not
  // opened here, because closing any descriptor of it would drop this process's SQLite locks.
  if (!statSync(path, { throwIfNoEntry: false })) {
    makePrivateDirectory(dirname(path));
    closeSync(openSync(path, 'a', 0o600));
  }
  const timeout = limit('storeBusyMs', 5000);
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path, { timeout });
  try {
    if (readVersion(database) < migrations.length) migrate(database, Date.now() + timeout);
    // Hook calls exit without closing, so the next one reads the whole log: keep it short.
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 64; PRAGMA journal_size_limit = 0');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** For where there is no room for the index file that even a reader has to write. This keeps that index in memory. */
export function openDatabaseToRead(path: string): DatabaseSync {
  const url = process.getBuiltinModule('node:url').pathToFileURL(path);
  url.search = 'readonly_shm=1';
  return new (process.getBuiltinModule('node:sqlite').DatabaseSync)(url, { readOnly: true });
}

/** Read-only, or out of room. SQLite reports a full quota, and no room for its index file, as an I/O error. */
export function isWriteRefusal(error: unknown): boolean {
  return [sqliteCodes.readOnly, sqliteCodes.full].includes(primaryCode(error)) || isIoError(error);
}

export function isIoError(error: unknown): boolean {
  return primaryCode(error) === sqliteCodes.ioError;
}

export function isCorruption(error: unknown): boolean {
  return primaryCode(error) === sqliteCodes.corrupt || primaryCode(error) === sqliteCodes.notADatabase;
}

/** Returns where it went. `inode` keeps us from moving the fresh database that a quicker process put in its place. */
export function moveAside(path: string, inode: number | undefined): string | undefined {
  if (statSync(path, { throwIfNoEntry: false })?.ino !== inode) return undefined;
  const destination = `${path}.corrupt-${Date.now()}`;
  for (const suffix of ['-wal', '-shm', '']) unlessMissing(() => renameSync(path + suffix, destination + suffix));
  return destination;
}

/** Takes the row of `versionQuery`. */
export function checkVersion(row: Record<string, unknown> | undefined): number {
  const version = Number(row?.user_version);
  if (version > migrations.length) throw new Error('it was written by a newer agenthooks, and is left untouched');
  return version;
}

function readVersion(database: DatabaseSync): number {
  return checkVersion(database.prepare(versionQuery).get());
}

function migrate(database: DatabaseSync, deadline: number): void {
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      break;
    } catch (error) {
      // The switch to WAL does not wait out the busy timeout by itself.
      if (primaryCode(error) !== sqliteCodes.busy || Date.now() > deadline) throw error;
      sleepSync(5);
    }
  }
  database.exec('BEGIN IMMEDIATE');
  for (const statements of migrations.slice(readVersion(database)).flat()) database.exec(statements);
  database.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
}

function primaryCode(error: unknown): number {
  return ((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;
}
