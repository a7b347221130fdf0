// Jobs name their sessions without a foreign key, because uncommitted evidence outlives a pruned session.
export const jobTables = `
  CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    session TEXT NOT NULL,
    target TEXT,
    hook TEXT,
    cwd TEXT NOT NULL,
    details TEXT NOT NULL,
    cleanup TEXT NOT NULL,
    concurrency INTEGER,
    series TEXT,
    files TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    exitCode INTEGER,
    createdAt INTEGER NOT NULL,
    startedAt INTEGER,
    settledAt INTEGER,
    keeper TEXT NOT NULL,
    leaders TEXT NOT NULL DEFAULT '[]',
    cursor INTEGER NOT NULL DEFAULT 0,
    unread INTEGER NOT NULL DEFAULT 1,
    evidence TEXT NOT NULL DEFAULT '{}',
    changed INTEGER NOT NULL DEFAULT 0,
    committed INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX jobs_by_session ON jobs (session);
  CREATE INDEX jobs_by_target ON jobs (target) WHERE target IS NOT NULL;
  CREATE INDEX jobs_by_settling ON jobs (settledAt);

  CREATE TABLE job_leases (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    PRIMARY KEY (session, job)
  ) WITHOUT ROWID;
  CREATE INDEX job_leases_by_job ON job_leases (job);
`;
