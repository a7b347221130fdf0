export const cachedPassTables = `
  CREATE TABLE cached_passes (key TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
`;
