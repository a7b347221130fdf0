// The reviews that are queued or running, and what a branch has to do with them.
import type { Commit } from '../../../findings/changes/history.ts';
import type { Lineage } from '../../../findings/changes/lineage.ts';
import type { Ledger, Tip } from '../../../findings/ledger/ledger.ts';
import { listQueued } from '../../../findings/reviews/reviewed.ts';
import { type BranchView, viewBranch } from '../../../findings/view-branch.ts';
import { type Job, selectJobs } from '../../../jobs/job.ts';
import type { RunningJob } from '../../../jobs/run-job.ts';
import { nameJob } from '../../../jobs/summarize-job.ts';
import { waitUntilSettled } from '../../../jobs/wait-for-jobs.ts';
import { query } from '../../../store/store.ts';
import { backgroundTimeoutMs } from '../../run/context.ts';
import { mostCommits } from './choose-commits.ts';

export interface UnsettledReview {
  job: Job;
  /** On a detached HEAD, the worktree's root. */
  branch: string;
  /** The hook's key. */
  hook: string;
  commits: string[];
}

export function listUnsettledReviews({ clone }: Ledger): UnsettledReview[] {
  return query((store) =>
    selectJobs(store, 'settledAt IS NULL AND instr(lane, ?) > 0', clone).map((job) => {
      const [, branch, hook] = JSON.parse(job.lane ?? '[]');
      return { job, branch, hook, commits: listQueued(store, job.number).map(({ id }) => id) };
    }),
  );
}

/** The commits of a branch that hold what this review has been given. */
export function listSharedCommits({ commits }: UnsettledReview, { history, holdings, lineage }: BranchView): Commit[] {
  const patches = lineage.recall(commits);
  return commits.flatMap(
    (id) => history.find((each) => each.id === id) ?? holdings.patches.get(patches.get(id) ?? '') ?? [],
  );
}

/**
 * Waits for the hook's earlier reviews, on other branches, of changes that this tip holds. Otherwise a change would be
 * reviewed twice, and its fix by a reviewer that has not been given the finding.
 */
export async function awaitEarlierReviews(
  { record, log, signal }: RunningJob,
  hook: string,
  { ledger, tip, lineage }: { ledger: Ledger; tip: Tip; lineage: Lineage },
): Promise<void> {
  const earlier = listUnsettledReviews(ledger).filter((each) => each.hook === hook && each.job.number < record.number);
  if (earlier.length === 0) return;
  // A copy is recognised only of a commit that has been read.
  lineage.read(earlier.flatMap(({ commits }) => commits.slice(-mostCommits())));
  const view = viewBranch(ledger, tip, lineage);
  const jobs = earlier.filter((review) => listSharedCommits(review, view).length > 0).map(({ job }) => job);
  if (jobs.length === 0) return;
  log(`Waiting for ${jobs.map(nameJob).join(', ')}, which reviews a change of this branch.\n`);
  await waitUntilSettled(jobs, { timeoutMs: backgroundTimeoutMs(), signal });
}
