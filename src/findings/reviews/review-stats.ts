import { addUsage } from '../../jobs/usage.ts';
import type { Usage } from '../../providers/contracts/dispatch.ts';
import type { Store } from '../../store/store.ts';
import type { Ledger } from '../ledger/ledger.ts';

export interface ReviewStats {
  name: string;
  runs: number;
  /** The runs that gave no answer. One with findings has not failed. */
  failures: number;
  usage: Usage | null;
}

/** What each review hook has run and spent, as far back as its jobs are kept. With no ledger, in every clone. */
export function listReviewStats(store: Store, ledger: Ledger | undefined): ReviewStats[] {
  const runs = store.all<{ name: string; hasFailed: number; usage: string | null }>(
    `SELECT jobs.hook AS name, failure IS NOT NULL AND settledAt IS NOT NULL AS hasFailed, details -> 'usage' AS usage
     FROM review_runs JOIN jobs ON number = job WHERE ?1 IS NULL OR clone = ?1 ORDER BY name`,
    ledger?.clone ?? null,
  );
  return [...Map.groupBy(runs, ({ name }) => name)].map(([name, own]) => ({
    name,
    runs: own.length,
    failures: own.filter(({ hasFailed }) => hasFailed).length,
    usage: addUsage(...own.map(({ usage }) => JSON.parse(usage ?? '{}'))) ?? null,
  }));
}
