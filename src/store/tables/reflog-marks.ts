export const reflogMarkTables = `
  CREATE TABLE reflog_marks (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (session, root)
  ) WITHOUT ROWID;
`;
