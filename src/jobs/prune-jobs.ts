import { rmSync } from 'node:fs';
import type { Store } from '../store/store.ts';
import { selectJobs } from './job.ts';
import { jobLogPath } from './job-log.ts';

/**
 * Deletes the jobs that settled before the cutoff, and their logs. A job that changed files stays until its evidence is
 * committed, with two exceptions among hooks' jobs:
 * - a read-only agent, since what changed while it ran is someone else's work;
 * - one that a person's git command started, since no turn would ever commit it.
 */
export function pruneJobs(store: Store, cutoff: number): void {
  const isReader = "kind = 'agent' AND details ->> 'readOnly' IS NOT 0";
  const isPersons = "target IS NULL AND session LIKE 'repository:%'";
  const isKept = `changed AND NOT committed AND NOT (hook IS NOT NULL AND (${isReader} OR ${isPersons}))`;
  for (const job of selectJobs(store, `settledAt < ? AND NOT (${isKept})`, cutoff)) {
    rmSync(jobLogPath(job), { force: true });
    store.run('DELETE FROM jobs WHERE number = ?', job.number);
  }
}
