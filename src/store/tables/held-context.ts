export const heldContextTables = `
  CREATE TABLE held_context (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    topic TEXT NOT NULL,
    text TEXT NOT NULL,
    isFailure INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (session, topic)
  );
`;
