export const childTables = `
  CREATE TABLE generations (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    token TEXT NOT NULL,
    fence INTEGER NOT NULL,
    state TEXT NOT NULL
  );

  CREATE TABLE session_events (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at INTEGER NOT NULL,
    details TEXT NOT NULL
  );
  CREATE INDEX session_events_by_session ON session_events (session);
`;
