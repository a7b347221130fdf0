// What each git hook does for the reviews of a config, whether or not one of them fires.
import type { ConfiguredHook } from '../../../config/config.ts';
import { isReview } from '../../../config/reviews.ts';
import { mayHaveNews, openLedger, recordRewrites } from '../../../findings/ledger/ledger.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { settleAbandonedJobs } from '../../../jobs/settle-job.ts';
import { findEnclosingSession } from '../../../sessions/identity/current-session.ts';
import { query, transact } from '../../../store/store.ts';
import { debugError } from '../../../system/debug.ts';
import { warn } from '../../../system/stdio.ts';
import { areHooksOff, isInsideDispatch } from '../../match/switches.ts';
import { isReplaying } from '../git-background.ts';
import { isEndOfRebase, listRebased } from './event-commits.ts';

/** Records a rebase, and tells a person who commits or pushes how that branch stands. It never fails the git command. */
export async function attendReviews(
  workspace: Workspace,
  hooks: readonly ConfiguredHook[],
  { event, args, stdin }: { event: string; args: readonly string[]; stdin: string },
): Promise<void> {
  if (areHooksOff() || !hooks.some(isReview)) return;
  const ledger = openLedger(workspace);
  try {
    if (isEndOfRebase(event, args)) {
      const made = listRebased(workspace, 'HEAD', { withMerges: true }) ?? [];
      transact((store) => recordRewrites(store, ledger, stdin, made));
    }
    if (event !== 'pre-push' && (event !== 'post-commit' || isReplaying(workspace))) return;
    settleAbandonedJobs();
    if (!query((store) => mayHaveNews(store, ledger)) || isInsideDispatch() || findEnclosingSession()) return;
    const { describeNews } = await import('./standing.ts');
    const lines = describeNews(workspace, hooks, event === 'pre-push' ? { args, stdin } : undefined);
    if (lines.length > 0) warn(lines.join('\n'));
  } catch (error) {
    debugError('attending to reviews', error);
  }
}
