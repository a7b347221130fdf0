import type { DatabaseFormat } from '../store/open-database.ts';

const tables = `
  CREATE TABLE checkpoints (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    at INTEGER NOT NULL,
    usedAt INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    cloneId TEXT,
    commonDirectory TEXT NOT NULL,
    root TEXT NOT NULL,
    reason TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    manifest TEXT NOT NULL
  );
  CREATE INDEX checkpoints_by_time ON checkpoints (at);
  CREATE INDEX checkpoints_by_clone ON checkpoints (cloneId, at);
  CREATE INDEX checkpoints_by_directory ON checkpoints (commonDirectory, at);
  CREATE INDEX checkpoints_by_checksum ON checkpoints (checksum);
  CREATE INDEX checkpoints_by_use ON checkpoints (pinned, usedAt);

  CREATE TABLE chunks (number INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, bytes BLOB NOT NULL);
  CREATE INDEX chunks_by_checksum ON chunks (checksum);

  CREATE TABLE uses (checkpoint INTEGER NOT NULL, chunk INTEGER NOT NULL, PRIMARY KEY (checkpoint, chunk)) WITHOUT ROWID;
  CREATE INDEX uses_by_chunk ON uses (chunk);
`;

/** A released step never changes: append one. */
const migrations = [[tables]];

// Together, these leave nothing of a deleted checkpoint in the file.
const shrinks = 'PRAGMA auto_vacuum = FULL';
const erases = 'PRAGMA secure_delete = FAST';

/** The archive in the state directory. With a log, a save waits for the disk only when it asks to. */
export const mainFormat: DatabaseFormat = {
  migrations,
  fileSettings: `${shrinks}; PRAGMA journal_mode = WAL`,
  settings: `${erases}; PRAGMA wal_autocheckpoint = 0`,
};

/** The shelf has no log. So it is one file, which can be deleted while others have it open, and needs no shared memory. */
export const shelfFormat: DatabaseFormat = { migrations, fileSettings: shrinks, settings: erases };
