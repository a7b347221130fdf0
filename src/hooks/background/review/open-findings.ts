// The built-in `open-findings`: a push waits for its reviews, and is refused while a serious finding is open.
import type { ConfiguredHook } from '../../../config/config.ts';
import { isAtLeast, type Severity } from '../../../findings/answer/severity.ts';
import { readHeadTip } from '../../../findings/changes/history.ts';
import { type Ledger, openLedger } from '../../../findings/ledger/ledger.ts';
import { listQueued, type UnreviewedCommit } from '../../../findings/reviews/reviewed.ts';
import { listOpenFindings, listUnreviewedCommits } from '../../../findings/text/describe.ts';
import { type BranchView, viewBranch } from '../../../findings/view-branch.ts';
import { type Job, selectJobs } from '../../../jobs/job.ts';
import { settleAbandonedJobs } from '../../../jobs/settle-job.ts';
import { nameJob } from '../../../jobs/summarize-job.ts';
import { waitUntilSettled } from '../../../jobs/wait-for-jobs.ts';
import { findEnclosingSession } from '../../../sessions/identity/current-session.ts';
import { query } from '../../../store/store.ts';
import { limit } from '../../../system/limits.ts';
import { formatDuration, pluralize } from '../../../system/text.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { filterFiles } from '../../match/match-files.ts';
import { openTerminal } from '../../report/terminal.ts';
import { type ActionResult, interrupted, type RunContext } from '../../run/context.ts';
import { describeDismissals, linesShown, listMissed, listPushedTips, readStanding } from './standing.ts';

interface GateOptions {
  severity?: Severity;
  unreviewed?: 'allow' | 'block';
}

const progressMs = 15_000;

export async function checkOpenFindings(hook: ConfiguredHook, context: RunContext): Promise<ActionResult> {
  const { workspace, event } = context;
  const { severity = 'high', unreviewed: onUnreviewed } = (hook.with ?? {}) as GateOptions;
  const ledger = openLedger(workspace);
  const pushed = event.provider === 'git' && event.event === 'pre-push' ? (context.stdin?.toString() ?? '') : undefined;
  const tips = pushed === undefined ? [readHeadTip(workspace)] : listPushedTips(workspace, pushed);
  const look = (): BranchView[] => tips.map((tip) => viewBranch(ledger, tip));
  const { views, running } = await awaitReviews(ledger, look, hook, context);
  if (context.signal?.aborted) return interrupted;

  const { hooks } = loadConfigInForce(workspace);
  const standing = readStanding(views, hooks);
  const open = standing.open.filter(
    ({ file }) => file === null || filterFiles(hook, [file], workspace.root).length > 0,
  );
  const late = running.flatMap((job) => listLate(job, views));
  const unreviewed = [...late, ...standing.unreviewed, ...listMissed(views, hooks, event, pushed)];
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
): Promise<{ views: BranchView[]; running: Job[] }> {
  const startedAt = Date.now();
  const end = Math.min(startedAt + timeout, deadline);
  for (;;) {
    settleAbandonedJobs();
    // Listed first: a job that settles while the branches are read is then waited for, and they are read again.
    const unsettled = query((store) => selectJobs(store, 'settledAt IS NULL AND instr(lane, ?) > 0', ledger.clone));
    const views = look();
    const running = unsettled.filter((job) => concerns(job, views));
    if (running.length === 0 || Date.now() >= end || signal?.aborted) return { views, running };
    const { write, isLive } = openTerminal('stderr');
    const waited = Date.now() - startedAt < progressMs ? '' : ` (${formatDuration(Date.now() - startedAt)} so far)`;
    write(`${isLive ? '\r\x1b[K' : ''}  Waiting for the review ${running.map(nameJob).join(', ')}${waited}.\n`);
    await waitUntilSettled(running, { timeoutMs: Math.min(progressMs, end - Date.now()), signal }).catch((error) => {
      if (!signal?.aborted) throw error;
    });
  }
}

/** Whether a job reviews one of these branches, or a commit that one of them holds. */
function concerns(job: Job, views: readonly BranchView[]): boolean {
  const [, branch] = JSON.parse(job.lane ?? '[]');
  return views.some(({ tip }) => tip.branch === branch) || listLate(job, views).length > 0;
}

function listLate(job: Job, views: readonly BranchView[]): UnreviewedCommit[] {
  const [, , hook] = JSON.parse(job.lane ?? '[]');
  const ids = query((store) => listQueued(store, job.number)).map(({ id }) => id);
  return views.flatMap(({ history, holdings, lineage }) => {
    const patches = lineage.recall(ids);
    return ids.flatMap((id) => {
      const commit = history.find((each) => each.id === id) ?? holdings.patches.get(patches.get(id) ?? '');
      return commit ? { commit, hook, reason: `${job.id} is still ${job.status}` } : [];
    });
  });
}
