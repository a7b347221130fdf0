// Writes a review's findings, its commits' outcomes and its messages, in the transaction that settles its job.
import { existsSync } from 'node:fs';
import { hookKey } from '../../../config/config.ts';
import { isAtLeast } from '../../../findings/answer/severity.ts';
import { type Finding, insertFinding, markSent, recordFix } from '../../../findings/ledger/finding.ts';
import { openLedger } from '../../../findings/ledger/ledger.ts';
import { pruneLedger } from '../../../findings/prune.ts';
import { listQueued, recordOutcome } from '../../../findings/reviews/reviewed.ts';
import { endRun } from '../../../findings/reviews/runs.ts';
import type { Job } from '../../../jobs/job.ts';
import { draftFindings, releaseFindings } from '../../../relay/finding-messages.ts';
import type { Draft } from '../../../relay/message.ts';
import { parseSessionKey, repositoryProvider } from '../../../sessions/session.ts';
import type { Store } from '../../../store/store.ts';
import { type HookJob, isResultWanted } from '../hook-job.ts';
import type { Review } from './run-review.ts';

/** Returns the messages to store: for each session, the open findings on its commits that it has not been sent. */
export function recordReview(store: Store, job: Job, hookJob: HookJob, review: Review): Draft[] {
  const { hook } = hookJob.selection;
  const { workspace, branch = '' } = hookJob.context;
  const ledger = openLedger(workspace);
  // A job that was killed or interrupted has no result, and its own reason says why its commits are unreviewed.
  const hasResult = job.status === 'done' || job.status === 'failed';
  if (review.hasRun) endRun(store, job.number, hasResult ? review.failure : (job.reason ?? job.status));
  if (!hasResult) return [];

  // A session may have been cleared meanwhile, and its commits passed on.
  const sessions = new Map(listQueued(store, job.number).map(({ id, session }) => [id, session]));
  for (const { id, reason } of review.outcomes) recordOutcome(store, ledger, hookKey(hook), id, reason);
  for (const { finding, patches } of review.fixes) recordFix(store, ledger, finding, patches);
  const added = review.found.map((found) =>
    insertFinding(store, ledger, { ...found, session: sessions.get(found.commitId) ?? found.session }),
  );
  // Whoever typed the command reads them in its output.
  if (hookJob.isTyped) markSent(store, added);
  if (hookJob.isTyped || !isResultWanted(hook, true)) return [];

  const isDue = ({ isSent, severity }: Finding): boolean => !isSent && isAtLeast(severity, hook.severity ?? 'medium');
  const root = existsSync(workspace.root) ? workspace.root : workspace.mainRoot;
  const report = { ledger, branch, root, lane: job.lane ?? '', job: job.number, resume: hook.resume ?? false };
  return [...Map.groupBy([...review.stillOpen, ...added].filter(isDue), ({ session }) => session)].map(
    ([session, own]) =>
      draftFindings(store, own, {
        ...report,
        target: session === null ? { provider: repositoryProvider, id: root } : parseSessionKey(session),
      }),
  );
}

/** What follows the settling of a review's job, however that ended. */
export async function finishReview(job: Job, { context }: HookJob): Promise<void> {
  if (job.status === 'superseded') return;
  await releaseFindings(job.lane ?? '', job.number);
  if (existsSync(context.workspace.root)) pruneLedger(context.workspace);
}
