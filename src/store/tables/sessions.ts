export const sessionTables = `
  CREATE TABLE sessions (
    key TEXT PRIMARY KEY,
    provider TEXT NOT NULL,
    id TEXT NOT NULL,
    root TEXT NOT NULL,
    cwd TEXT NOT NULL,
    pid INTEGER,
    processStarted TEXT,
    startedAt INTEGER NOT NULL,
    updatedAt INTEGER NOT NULL,
    endedAt INTEGER,
    turn INTEGER NOT NULL DEFAULT 0,
    turnOpen INTEGER NOT NULL DEFAULT 0,
    planMode INTEGER NOT NULL DEFAULT 0
  ) WITHOUT ROWID;
  CREATE INDEX sessions_by_pid ON sessions (pid);

  CREATE TABLE continuations (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    agent TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (session, agent)
  ) WITHOUT ROWID;

  CREATE TABLE notices (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    hash TEXT NOT NULL,
    PRIMARY KEY (session, hash)
  ) WITHOUT ROWID;

  CREATE TABLE baselines (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    snapshot TEXT NOT NULL,
    settled INTEGER NOT NULL,
    PRIMARY KEY (session, root)
  );

  CREATE TABLE changed_files (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    path TEXT NOT NULL,
    UNIQUE (session, root, path)
  );

  CREATE TABLE hook_passes (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    hook TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    PRIMARY KEY (session, root, hook)
  ) WITHOUT ROWID;
`;
