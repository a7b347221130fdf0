export const cachedPassTables = `
  CREATE TABLE cachedPasses (key TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
`;
