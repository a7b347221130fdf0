// Counts of the hooks' runs by worktree, day, outcome and time, so that `stats` need not read every row of the log.
import type { Store } from './store.ts';

export const dayMs = 86_400_000;

/**
 * The counts for the rows that are not in `hook_tallies` yet. The chore `tally` holds the id of the last one that is.
 * Times are rounded to two significant digits, which keeps the groups few.
 */
export const untalliedRuns = `
  SELECT root, hook, at / ${dayMs} AS day,
    CASE WHEN status = 'cached' THEN 'cached'
      WHEN isDenied AND decision IN ('deny', 'ask') AND cause IS NULL THEN 'denied'
      WHEN status = 'passed' OR status LIKE 'done %' THEN 'passed' ELSE 'failed' END AS outcome,
    CAST(CAST(printf('%.1e', ms) AS REAL) AS INTEGER) AS roughMs,
    count(*) AS count, max(ms) AS worstMs, total(savedMs) AS savedMs, min(at) AS since
  FROM (SELECT firings.root, at, isDenied, value ->> 'name' AS hook, value ->> 'status' AS status, value ->> 'decision' AS decision,
      value ->> 'cause' AS cause, CAST(value ->> 'durationMs' AS INTEGER) AS ms, value ->> 'savedMs' AS savedMs
    FROM firings, json_each(details, '$.hooks')
    WHERE firings.id > coalesce((SELECT at FROM chores WHERE name = 'tally'), 0))
  WHERE status IN ('cached', 'passed', 'crashed') OR status LIKE 'failed%' OR status LIKE 'done %'
  GROUP BY 1, 2, 3, 4, 5`;

export function updateTally(store: Store): void {
  store.run(`INSERT INTO hook_tallies ${untalliedRuns} ON CONFLICT DO UPDATE SET count = count + excluded.count,
    worstMs = max(worstMs, excluded.worstMs), savedMs = savedMs + excluded.savedMs, since = min(since, excluded.since)`);
  store.run(`INSERT OR REPLACE INTO chores SELECT 'tally', seq FROM sqlite_sequence WHERE name = 'firings'`);
}
