import { hookKey } from '../../../config/config.ts';
import { openLedger, recordRewrites } from '../../../findings/ledger/ledger.ts';
import { queueCommits } from '../../../findings/reviews/queue.ts';
import type { JobRequest } from '../../../jobs/start-job.ts';
import { repositoryProvider } from '../../../sessions/session.ts';
import type { HookJob, HookJobOrigin } from '../hook-job.ts';
import { isEndOfRebase } from './event-commits.ts';

/** What a review adds to its job: a lane for its hook and branch, and its commits' places in the queue. */
export function orderReview(hookJob: HookJob, owner: Pick<HookJobOrigin, 'session' | 'target'>): Partial<JobRequest> {
  const { event, workspace, args, stdin, branch, commits } = hookJob.context;
  const ledger = openLedger(workspace);
  const hook = hookKey(hookJob.selection.hook);
  const lane = JSON.stringify([ledger.clone, branch || workspace.root, hook]);
  const takesOver = commits !== undefined && event.event !== 'pre-push' && !hookJob.isTyped;
  return {
    lane,
    // Its findings go in a message of their own, and its failure is no news for the author.
    unread: 0,
    ...(takesOver && { series: lane }),
    onCreated(store, job) {
      if (isEndOfRebase(event.event, args)) recordRewrites(store, ledger, stdin?.toString() ?? '', commits ?? []);
      queueCommits(store, job.number, { ledger, hook, commits: commits ?? [], session: findAuthor(owner) });
    },
  };
}

/** The key of the conversation that caused a job, if one did. */
export function findAuthor({ session, target }: { session: string; target?: string | null }): string | undefined {
  return target ?? (session.startsWith(`${repositoryProvider}:`) ? undefined : session);
}
