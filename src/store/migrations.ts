const sessionTables = `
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

const firingTables = `
  CREATE TABLE firings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    provider TEXT NOT NULL,
    event TEXT NOT NULL,
    root TEXT NOT NULL,
    session TEXT,
    details TEXT NOT NULL
  );

  CREATE TABLE sightings (
    payload TEXT NOT NULL,
    entry TEXT NOT NULL,
    count INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (payload, entry)
  ) WITHOUT ROWID;

  CREATE TABLE chores (name TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
`;

// Jobs name their sessions without a foreign key, because uncommitted evidence outlives a pruned session.
const jobTables = `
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

const childTables = `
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

const messageTables = `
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

const inventoryTables = `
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

const cachedPassTables = `
  CREATE TABLE cached_passes (key TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
`;

const reflogMarkTables = `
  CREATE TABLE reflog_marks (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (session, root)
  ) WITHOUT ROWID;
`;

const heldContextTables = `
  CREATE TABLE held_context (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    topic TEXT NOT NULL,
    text TEXT NOT NULL,
    isFailure INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (session, topic)
  );
`;

const warmReplyTables = `
  CREATE TABLE warm_replies (
    slot TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    reply TEXT NOT NULL,
    at INTEGER NOT NULL
  ) WITHOUT ROWID;
`;

const authorshipTables = `
  CREATE TABLE tool_calls (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    agent TEXT NOT NULL,
    actsFor TEXT,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    files TEXT NOT NULL,
    startedAt INTEGER NOT NULL,
    endedAt INTEGER,
    doubt TEXT
  );
  CREATE INDEX tool_calls_by_session ON tool_calls (session, endedAt);
  CREATE INDEX tool_calls_by_root ON tool_calls (root, endedAt);

  CREATE TABLE file_versions (
    id INTEGER PRIMARY KEY,
    root TEXT NOT NULL,
    path TEXT NOT NULL,
    content TEXT NOT NULL,
    stamp TEXT NOT NULL,
    isExecutable INTEGER NOT NULL,
    earliest INTEGER NOT NULL,
    latest INTEGER NOT NULL,
    foundAt INTEGER NOT NULL,
    seenAt INTEGER NOT NULL,
    isBlind INTEGER NOT NULL
  );
  CREATE INDEX file_versions_by_path ON file_versions (root, path);

  CREATE TABLE surveys (root TEXT PRIMARY KEY, at INTEGER NOT NULL, isComplete INTEGER NOT NULL) WITHOUT ROWID;

  CREATE TABLE hook_failures (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    hook TEXT NOT NULL,
    agent TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    PRIMARY KEY (session, root, hook, agent)
  ) WITHOUT ROWID;
`;

const turnCheckpointTables = `
  CREATE TABLE turn_checkpoints (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (session, root)
  );
`;

const ledgerTables = `
  ALTER TABLE jobs ADD COLUMN lane TEXT;
  CREATE INDEX jobs_by_lane ON jobs (lane) WHERE lane IS NOT NULL;
  ALTER TABLE relay_targets ADD COLUMN findingRounds INTEGER NOT NULL DEFAULT 0;

  CREATE TABLE ledgers (
    clone TEXT PRIMARY KEY,
    directory TEXT NOT NULL,
    usedAt INTEGER NOT NULL,
    prunedAt INTEGER NOT NULL
  ) WITHOUT ROWID;

  CREATE TABLE findings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    clone TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    hook TEXT NOT NULL,
    severity TEXT NOT NULL,
    title TEXT NOT NULL,
    file TEXT,
    line INTEGER,
    detail TEXT NOT NULL,
    patch TEXT NOT NULL,
    anchor TEXT,
    commitId TEXT NOT NULL,
    subject TEXT NOT NULL,
    committedAt INTEGER NOT NULL,
    branch TEXT NOT NULL,
    session TEXT,
    job TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    reason TEXT,
    dismissedBy TEXT,
    isNews INTEGER NOT NULL DEFAULT 0,
    isSent INTEGER NOT NULL DEFAULT 0,
    createdAt INTEGER NOT NULL
  );
  CREATE INDEX findings_by_state ON findings (state, clone);
  CREATE INDEX untold_dismissals ON findings (clone) WHERE isNews;

  CREATE TABLE fixes (
    id INTEGER PRIMARY KEY,
    clone TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    patch TEXT NOT NULL,
    fix TEXT NOT NULL,
    UNIQUE (clone, patch, fix)
  );

  CREATE TABLE resolutions (
    fix INTEGER NOT NULL REFERENCES fixes ON DELETE CASCADE,
    finding INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
    PRIMARY KEY (fix, finding)
  ) WITHOUT ROWID;
  CREATE INDEX resolutions_by_finding ON resolutions (finding);

  CREATE TABLE review_commits (
    clone TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    hook TEXT NOT NULL,
    id TEXT NOT NULL,
    session TEXT,
    job INTEGER NOT NULL,
    isReviewed INTEGER NOT NULL DEFAULT 0,
    reason TEXT,
    at INTEGER NOT NULL,
    UNIQUE (clone, hook, id)
  );
  CREATE INDEX review_commits_by_job ON review_commits (job);
  CREATE INDEX unreviewed_commits ON review_commits (clone) WHERE NOT isReviewed;

  CREATE TABLE review_runs (
    job INTEGER PRIMARY KEY,
    clone TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    hook TEXT NOT NULL,
    at INTEGER NOT NULL,
    failure TEXT
  );

  CREATE TABLE commit_patches (
    clone TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    id TEXT NOT NULL,
    patch TEXT NOT NULL,
    authoredAt INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (clone, id)
  ) WITHOUT ROWID;
  CREATE INDEX commits_by_patch ON commit_patches (clone, patch);
  CREATE INDEX commits_by_date ON commit_patches (clone, authoredAt);

  CREATE TABLE commit_rewrites (
    clone TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    id TEXT NOT NULL,
    old TEXT NOT NULL,
    isLearnt INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (clone, id, old)
  ) WITHOUT ROWID;
  CREATE INDEX new_rewrites ON commit_rewrites (clone) WHERE NOT isLearnt;

  CREATE TABLE patch_links (
    clone TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    patch TEXT NOT NULL,
    source TEXT NOT NULL,
    finding INTEGER NOT NULL,
    PRIMARY KEY (clone, patch, source, finding)
  ) WITHOUT ROWID;
  CREATE INDEX patch_links_by_source ON patch_links (clone, source);
`;

const toolCacheTables = `
  ALTER TABLE cached_passes ADD COLUMN durationMs INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE cached_passes ADD COLUMN reads TEXT;
  CREATE TABLE cached_reads (id TEXT PRIMARY KEY, at INTEGER NOT NULL, size INTEGER NOT NULL, record TEXT NOT NULL);
`;

// A row from before has no flags, and nothing says which of its failed hooks were guards.
const logTables = `
  ALTER TABLE firings ADD COLUMN isDenied INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE firings ADD COLUMN hasFailed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE firings ADD COLUMN isQuiet INTEGER NOT NULL DEFAULT 0;
  UPDATE firings SET isQuiet = details LIKE '%"hooks":[],"notes":[]%',
    isDenied = details ->> 'decision' IS NOT NULL AND details ->> 'decision' != 'allow'
      AND provider != 'manual' AND event NOT LIKE 'post-%' AND event NOT LIKE '%stop',
    hasFailed = details LIKE '%"status":"failed%' OR details LIKE '%"status":"crashed%';
  CREATE INDEX denied_firings ON firings (id) WHERE isDenied;

  CREATE TABLE hook_tallies (
    root TEXT NOT NULL,
    hook TEXT NOT NULL,
    day INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    roughMs INTEGER NOT NULL,
    count INTEGER NOT NULL,
    worstMs INTEGER NOT NULL,
    savedMs INTEGER NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (root, hook, day, outcome, roughMs)
  ) WITHOUT ROWID;
`;

/** Step N takes `user_version` from N to N + 1. A released step never changes: append one. */
export const migrations: readonly (readonly string[])[] = [
  [
    sessionTables,
    firingTables,
    jobTables,
    childTables,
    messageTables,
    inventoryTables,
    cachedPassTables,
    reflogMarkTables,
    heldContextTables,
    warmReplyTables,
  ],
  [authorshipTables, turnCheckpointTables, ledgerTables, toolCacheTables, logTables],
];
