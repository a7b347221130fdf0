export const warmReplyTables = `
  CREATE TABLE warm_replies (
    slot TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    reply TEXT NOT NULL,
    at INTEGER NOT NULL
  ) WITHOUT ROWID;
`;
