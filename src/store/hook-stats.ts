import type { Store } from './store.ts';
import { untalliedRuns } from './tally.ts';

export interface HookStats {
  name: string;
  /** The times that it really ran. Those that the cache answered are `cached`. */
  runs: number;
  /** Crashes too. */
  failures: number;
  /** The calls that it denied or asked about. */
  denials: number;
  /** To two significant digits. Null if it never really ran. */
  medianMs: number | null;
  worstMs: number | null;
  cached: number;
  savedMs: number;
}

interface Tally {
  hook: string;
  outcome: 'passed' | 'failed' | 'denied' | 'cached';
  roughMs: number;
  count: number;
  worstMs: number;
  savedMs: number;
  since: number;
}

/** Slowest first, with the time of the first run that counts. With no root, for every worktree. */
export function readHookStats(store: Store, root: string | undefined): { since: number | null; hooks: HookStats[] } {
  const tallies = store.all<Tally>(
    `SELECT hook, outcome, roughMs, sum(count) AS count, max(worstMs) AS worstMs, sum(savedMs) AS savedMs, min(since) AS since
     FROM (SELECT * FROM hook_tallies UNION ALL ${untalliedRuns})
     WHERE ?1 IS NULL OR root = ?1 GROUP BY roughMs, hook, outcome ORDER BY roughMs`,
    root ?? null,
  );
  const hooks = [...Map.groupBy(tallies, ({ hook }) => hook)].map(([name, own]) => summarize(name, own));
  return {
    since: tallies.length > 0 ? tallies.reduce((least, { since }) => Math.min(least, since), Infinity) : null,
    hooks: hooks.sort((a, b) => (b.medianMs ?? -1) - (a.medianMs ?? -1) || (b.worstMs ?? 0) - (a.worstMs ?? 0)),
  };
}

/** The tallies come quickest first. */
function summarize(name: string, tallies: readonly Tally[]): HookStats {
  const count = (wanted: Tally['outcome']): number =>
    tallies.reduce((sum, each) => sum + (each.outcome === wanted ? each.count : 0), 0);
  const real = tallies.filter(({ outcome }) => outcome !== 'cached');
  const runs = real.reduce((sum, each) => sum + each.count, 0);
  const worstMs = Math.max(...real.map((each) => each.worstMs));
  let seen = 0;
  const middle = real.find((each) => {
    seen += each.count;
    return seen * 2 >= runs;
  });
  return {
    ...{
      name,
      runs,
      failures: count('failed'),
      denials: count('denied'),
      medianMs: middle ? Math.min(middle.roughMs, worstMs) : null,
    },
    worstMs: middle ? worstMs : null,
    cached: count('cached'),
    savedMs: tallies.reduce((sum, { savedMs }) => sum + savedMs, 0),
  };
}
