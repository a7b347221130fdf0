export const firingTables = `
  CREATE TABLE firings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    provider TEXT NOT NULL,
    event TEXT NOT NULL,
    root TEXT NOT NULL,
    session TEXT,
    details TEXT NOT NULL
  );

  CREATE TABLE sightings (
    payload TEXT NOT NULL,
    entry TEXT NOT NULL,
    count INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (payload, entry)
  ) WITHOUT ROWID;

  CREATE TABLE chores (name TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
`;
