// An "archive" is a SQLite file of checkpoints. The main one is in the state directory, apart from state.db, whose
// records can be thrown away. A clone's "shelf" takes its checkpoints while the main one cannot be written.
import { existsSync, statfsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import type { Workspace } from '../git/workspace.ts';
import {
  type DatabaseFormat,
  isCorruption,
  isIoError,
  isWriteRefusal,
  moveAside,
  openDatabase,
  openDatabaseToRead,
  readVersion,
} from '../store/open-database.ts';
import { type Store, wrap } from '../store/store.ts';
import { debugError } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { listDirectory, unlessMissing } from '../system/files.ts';
import { MiB } from '../system/limits.ts';
import { displayPath, statePath } from '../system/paths.ts';
import { warn } from '../system/stdio.ts';
import { mainFormat, shelfFormat } from './format.ts';

/** In the git directory that all worktrees share. */
export const shelfFile = 'agenthooks/shelf.db';

export interface Archive {
  path: string;
  format: DatabaseFormat;
  /** It was moved out of the way because it is damaged. What is whole in it can still be read. */
  isSetAside?: boolean;
}

interface Connection {
  database: DatabaseSync;
  store: Store;
  inode: number | undefined;
}

// Each process that opens the archive reads its whole log, and emptying the log waits for the disk twice.
const longestLogBytes = 2 * MiB;
const mostPages = 2 ** 31 - 1;

const connections = new Map<string, Connection>();

export function mainArchive(): Archive {
  return { path: statePath('checkpoints', 'checkpoints.db'), format: mainFormat };
}

export function shelfOf({ commonDirectory }: Workspace): Archive {
  return { path: join(commonDirectory, shelfFile), format: shelfFormat };
}

/** Every archive that exists and can be found from this workspace. The shelf is first, since its checkpoints move on. */
export function listArchives(workspace: Workspace): Archive[] {
  return [shelfOf(workspace), mainArchive()].flatMap((archive) => {
    const folder = dirname(archive.path);
    const damaged = listDirectory(folder)
      .filter((name) => name.startsWith(`${basename(archive.path)}.corrupt-`) && /\d$/.test(name))
      .map((name) => ({ ...archive, path: join(folder, name), isSetAside: true }));
    return existsSync(archive.path) ? [archive, ...damaged] : damaged;
  });
}

/** One write transaction, in an archive that is made if need be. A durable one is on the disk when this returns. */
export function writeArchive<Result>(archive: Archive, work: (store: Store) => Result, isDurable = false): Result {
  const connection = connect(archive);
  const syncing = isDurable ? 'synchronous = FULL; PRAGMA fullfsync = 1' : 'synchronous = NORMAL; PRAGMA fullfsync = 0';
  let hasMoved = false;
  try {
    const result = inTransaction(connection.database, `PRAGMA ${syncing}; BEGIN IMMEDIATE`, () => {
      // While we waited for the lock, the file may have been taken over or set aside.
      hasMoved = connection.inode === undefined || inodeOf(archive) !== connection.inode;
      if (hasMoved) return undefined;
      if (archive.format === mainFormat) capGrowth(archive, connection);
      return work(connection.store);
    });
    return hasMoved ? writeArchive(archive, work, isDurable) : (result as Result);
  } catch (error) {
    // What did not fit is still in the log, and would go on taking room.
    if (isWriteRefusal(error)) tryToEmptyLog(archive);
    throw error;
  }
}

/** As `writeArchive`, for adding to it: a damaged archive is set aside, and a new one takes its place. */
export function writeOrRenew<Result>(archive: Archive, work: (store: Store) => Result, isDurable = false): Result {
  const inode = inodeOf(archive);
  try {
    return writeArchive(archive, work, isDurable);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    const destination = moveAside(archive.path, inode);
    if (destination) warn(`the file of checkpoints was damaged. It is now ${displayPath(destination)}.`);
    return writeArchive(archive, work, isDurable);
  }
}

/** One consistent view, also where nothing can be written. Undefined if the archive has gone, or was never filled. */
export function readArchive<Result>(archive: Archive, work: (store: Store) => Result): Result | undefined {
  if (!existsSync(archive.path)) return undefined;
  let connection: Connection;
  try {
    connection = connect(archive);
  } catch (error) {
    if (isCorruption(error)) throw error;
    debugError('opening the checkpoints', error);
    return readWithoutWriting(archive, work);
  }
  return inTransaction(connection.database, 'BEGIN', () => work(connection.store));
}

/** Moves the log into the archive, and empties it. That frees the room of deleted checkpoints, and erases them. */
export function emptyLog(archive: Archive): void {
  connect(archive).database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}

/** As `emptyLog`, but it waits for no reader, and never throws. */
export function tryToEmptyLog(archive: Archive): void {
  try {
    const { database, store } = connect(archive);
    const patience = Number(store.get<{ timeout: number }>('PRAGMA busy_timeout')?.timeout);
    try {
      database.exec('PRAGMA busy_timeout = 0');
      emptyLog(archive);
    } finally {
      database.exec(`PRAGMA busy_timeout = ${patience}`);
    }
  } catch (error) {
    debugError("emptying the checkpoints' log", error);
  }
}

export function emptyLogIfLong(archive: Archive): void {
  if ((statSync(`${archive.path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > longestLogBytes) tryToEmptyLog(archive);
}

export function measurePages(store: Store): { pages: number; pageBytes: number } {
  const read = (pragma: string): number => Number(store.get<Record<string, number>>(`PRAGMA ${pragma}`)?.[pragma]);
  return { pages: read('page_count'), pageBytes: read('page_size') };
}

/** What is wrong with an archive, for the person. */
export function describeProblem({ path }: Archive, error: unknown): string {
  if (isCorruption(error)) return `${displayPath(path)} is damaged (${describeError(error)})`;
  return `${displayPath(path)}: ${describeError(error)}${isIoError(error) ? ' (its disk or your quota may be full)' : ''}`;
}

/**
 * Lets a transaction take a third of the disk's free room. What it writes is in the log and then also in the archive, so
 * a log that filled the disk could never be emptied.
 */
function capGrowth({ path }: Archive, { database, store }: Connection): void {
  const { blocks, bavail, bsize } = statfsSync(path);
  // Some file systems report no sizes.
  if (blocks === 0) return;
  const { pages, pageBytes } = measurePages(store);
  const cap = Math.min(pages + Math.floor((bavail * bsize) / 3 / pageBytes), mostPages);
  database.exec(`PRAGMA max_page_count = ${cap}`);
}

function readWithoutWriting<Result>({ path, format }: Archive, work: (store: Store) => Result): Result | undefined {
  // SQLite would insist on creating a missing log. Without one, the file alone is the whole archive.
  const lacksLog = format === mainFormat && !existsSync(`${path}-wal`);
  const database = openDatabaseToRead(path, lacksLog ? 'immutable=1' : undefined);
  try {
    database.exec('BEGIN');
    return readVersion(database, format) > 0 ? work(wrap(database, new Map())) : undefined;
  } finally {
    database.close();
  }
}

function inTransaction<Result>(database: DatabaseSync, begin: string, work: () => Result): Result {
  try {
    database.exec(begin);
    const result = work();
    database.exec('COMMIT');
    return result;
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}

/** Keeps a connection for as long as its file is in place, since closing one waits for the disk. */
function connect(archive: Archive): Connection {
  const inode = inodeOf(archive);
  const known = connections.get(archive.path);
  if (known && known.inode === inode) return known;
  const database = openDatabase(archive.path, archive.format);
  const connection = { database, store: wrap(database, new Map()), inode: inode ?? inodeOf(archive) };
  connections.set(archive.path, connection);
  return connection;
}

function inodeOf({ path }: Archive): number | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.ino;
}
