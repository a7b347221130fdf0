export const inventoryTables = `
  CREATE TABLE inventories (
    key TEXT PRIMARY KEY,
    servers TEXT,
    checkedAt INTEGER,
    failedAt INTEGER,
    usedAt INTEGER NOT NULL,
    workerPid INTEGER,
    workerStarted TEXT,
    claimedAt INTEGER
  ) WITHOUT ROWID;
`;
