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

/** What kind of database a file holds. */
export interface DatabaseFormat {
  /** Step N takes `user_version` from N to N + 1. */
  migrations: readonly (readonly string[])[];
  /** Pragmas that stay with the file, run before it is migrated. */
  fileSettings: string;
  /** Pragmas for each connection. */
  settings: string;
}

const stateFormat: DatabaseFormat = {
  migrations,
  fileSettings: 'PRAGMA journal_mode = WAL',
  // Hook calls exit without closing, so the next one reads the whole log: keep it short.
  settings: 'PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 64; PRAGMA journal_size_limit = 0',
};

export function openDatabase(path: string, format: DatabaseFormat = stateFormat): DatabaseSync {
  // SQLite would create the file world-readable, and gives its side files the same mode. An existing file is not
  // opened here, because closing any descriptor of it would drop this process's SQLite locks.
  if (!statSync(path, { throwIfNoEntry: false })) {
    makePrivateDirectory(dirname(path));
    closeSync(openSync(path, 'a', 0o600));
  }
  const timeout = limit('storeBusyMs', 5000);
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path, { timeout });
  try {
    if (readVersion(database, format) < format.migrations.length) migrate(database, format, Date.now() + timeout);
    database.exec(format.settings);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/**
 * Opens the database without writing to its disk, which may be full or read-only. An ordinary reader has to write
 * SQLite's index file, `-shm`. With `readonly_shm` it keeps that index in memory instead.
 */
export function openDatabaseToRead(path: string, parameter = 'readonly_shm=1'): DatabaseSync {
  const url = process.getBuiltinModule('node:url').pathToFileURL(path);
  url.search = parameter;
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
export function checkVersion(row: Record<string, unknown> | undefined, format: DatabaseFormat = stateFormat): number {
  const version = Number(row?.user_version);
  if (version > format.migrations.length)
    throw new Error('it was written by a newer agenthooks, and is left untouched');
  return version;
}

export function readVersion(database: DatabaseSync, format: DatabaseFormat): number {
  return checkVersion(database.prepare(versionQuery).get(), format);
}

function migrate(database: DatabaseSync, format: DatabaseFormat, deadline: number): void {
  for (;;) {
    try {
      database.exec(format.fileSettings);
      break;
    } catch (error) {
      // The switch to WAL does not wait out the busy timeout by itself.
      if (primaryCode(error) !== sqliteCodes.busy || Date.now() > deadline) throw error;
      sleepSync(5);
    }
  }
  database.exec('BEGIN IMMEDIATE');
  for (const statements of format.migrations.slice(readVersion(database, format)).flat()) database.exec(statements);
  database.exec(`PRAGMA user_version = ${format.migrations.length}; COMMIT`);
}

function primaryCode(error: unknown): number {
  return ((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;
}
