export const messageTables = `
  CREATE TABLE messages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    root TEXT NOT NULL,
    keyScope TEXT NOT NULL,
    key TEXT,
    open INTEGER NOT NULL,
    deliveredAt INTEGER,
    details TEXT NOT NULL,
    UNIQUE (keyScope, key)
  );
  CREATE INDEX messages_by_session ON messages (session, open);
  CREATE INDEX open_messages_by_root ON messages (root) WHERE open = 1;

  CREATE TABLE relay_targets (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    address TEXT NOT NULL DEFAULT '{}',
    wakeUps INTEGER NOT NULL DEFAULT 0
  ) WITHOUT ROWID;
`;
