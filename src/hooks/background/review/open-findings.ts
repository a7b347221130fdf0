// The built-in `open-findings`: a push waits for its reviews, and is refused while a serious finding is open.
import type { ConfiguredHook } from '../../../config/config.ts';
import { isAtLeast, type Severity } from '../../../findings/answer/severity.ts';
import { type Ledger, openLedger } from '../../../findings/ledger/ledger.ts';
import type { UnreviewedCommit } from '../../../findings/reviews/reviewed.ts';
import { listOpenFindings, listUnreviewedCommits } from '../../../findings/text/describe.ts';
import { type BranchView, viewBranch } from '../../../findings/view-branch.ts';
import { settleAbandonedJobs } from '../../../jobs/settle-job.ts';
import { nameJob } from '../../../jobs/summarize-job.ts';
import { waitUntilSettled } from '../../../jobs/wait-for-jobs.ts';
import { findEnclosingSession } from '../../../sessions/identity/current-session.ts';
import { limit } from '../../../system/limits.ts';
import { formatDuration, pluralize } from '../../../system/text.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { filterFiles } from '../../match/match-files.ts';
import { openTerminal } from '../../report/terminal.ts';
import { type ActionResult, interrupted, type RunContext } from '../../run/context.ts';
import { describeDismissals, linesShown, listMissed, listTips, readStanding } from './standing.ts';
import { listSharedCommits, listUnsettledReviews, type UnsettledReview } from './unsettled-reviews.ts';

interface GateOptions {
  severity?: Severity;
  unreviewed?: 'allow' | 'block';
}

const progressMs = 15_000;

export async function checkOpenFindings(hook: ConfiguredHook, context: RunContext): Promise<ActionResult> {
  const { workspace, event } = context;
  const { severity = 'high', unreviewed: onUnreviewed } = (hook.with ?? {}) as GateOptions;
  const ledger = openLedger(workspace);
  const isPush = event.provider === 'git' && event.event === 'pre-push';
  const push = isPush ? { args: context.args, stdin: context.stdin?.toString() ?? '' } : undefined;
  const tips = listTips(workspace, push);
  const look = (): BranchView[] => tips.map((tip) => viewBranch(ledger, tip));
  const { views, running } = await awaitReviews(ledger, look, hook, context);
  if (context.signal?.aborted) return interrupted;

  const { hooks } = loadConfigInForce(workspace);
  const standing = readStanding(views, hooks);
  const open = standing.open.filter(
    ({ file }) => file === null || filterFiles(hook, [file], workspace.root).length > 0,
  );
  const late = running.flatMap((review) => listLate(review, views));
  const unreviewed = [...late, ...standing.unreviewed, ...listMissed(views, hooks, event, push?.stdin)];
  const blocking = open.filter((finding) => isAtLeast(finding.severity, severity));
  const causes = [
    ...(blocking.length > 0 ? [`${pluralize(blocking.length, 'open finding')} of severity ${severity} or worse`] : []),
    ...(unreviewed.length > 0 && onUnreviewed === 'block' ? ['unreviewed commits'] : []),
  ];
  const isPerson = (): boolean => !findEnclosingSession();
  // A reviewer's trouble, such as its login, is nothing for an author to mend.
  const named =
    unreviewed.length === 0 || isPerson() ? unreviewed : unreviewed.map((each) => ({ ...each, reason: 'no result' }));
  const dismissals = describeDismissals(ledger, isPerson);
  const text = [...listOpenFindings(open, linesShown), ...listUnreviewedCommits(named, linesShown), ...dismissals];
  if (causes.length === 0) return { status: 'passed', verdict: { message: text.join('\n') || undefined }, output: '' };
  return {
    status: 'failed',
    verdict: { decision: 'deny', reason: text.join('\n') },
    output: '',
    cause: causes.join(', '),
  };
}

/** Gives the branches as they are once no review of them is running, or time is up. */
async function awaitReviews(
  ledger: Ledger,
  look: () => BranchView[],
  { timeout = limit('reviewWaitMs', 10 * 60_000) }: ConfiguredHook,
  { deadline = Number.POSITIVE_INFINITY, signal }: RunContext,
): Promise<{ views: BranchView[]; running: UnsettledReview[] }> {
  const startedAt = Date.now();
  const end = Math.min(startedAt + timeout, deadline);
  for (;;) {
    settleAbandonedJobs();
    // Listed first: a job that settles while the branches are read is then waited for, and they are read again.
    const unsettled = listUnsettledReviews(ledger);
    const views = look();
    const running = unsettled.filter((review) => concerns(review, views));
    if (running.length === 0 || Date.now() >= end || signal?.aborted) return { views, running };
    const jobs = running.map(({ job }) => job);
    const { write, isLive } = openTerminal('stderr');
    const waited = Date.now() - startedAt < progressMs ? '' : ` (${formatDuration(Date.now() - startedAt)} so far)`;
    write(`${isLive ? '\r\x1b[K' : ''}  Waiting for the review ${jobs.map(nameJob).join(', ')}${waited}.\n`);
    await waitUntilSettled(jobs, { timeoutMs: Math.min(progressMs, end - Date.now()), signal }).catch((error) => {
      if (!signal?.aborted) throw error;
    });
  }
}

/** Whether a review is of one of these branches, or of a commit that one of them holds. */
function concerns(review: UnsettledReview, views: readonly BranchView[]): boolean {
  return views.some((view) => view.tip.branch === review.branch || listSharedCommits(review, view).length > 0);
}

function listLate(review: UnsettledReview, views: readonly BranchView[]): UnreviewedCommit[] {
  const { job, hook } = review;
  const reason = `${job.id} is still ${job.status}`;
  return views.flatMap((view) => listSharedCommits(review, view).map((commit) => ({ commit, hook, reason })));
}
