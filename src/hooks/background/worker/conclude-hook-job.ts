import { hookKey } from '../../../config/config.ts';
import { isReview } from '../../../config/reviews.ts';
import { openSecretsAround } from '../../../git/repository/project-secrets.ts';
import { type Job, updateJob } from '../../../jobs/job.ts';
import { measureJob } from '../../../jobs/summarize-job.ts';
import { draftJobReport } from '../../../relay/job-result.ts';
import { type Draft, isPending, type Message } from '../../../relay/message.ts';
import { prepareSending, type Sending } from '../../../relay/route.ts';
import { startRelayWorker, storeMessage } from '../../../relay/send.ts';
import { parseSessionKey } from '../../../sessions/session.ts';
import { isRepeatedFailure, listChangesSincePass, recordFailure } from '../../../sessions/turn/changed-files.ts';
import { createOptionalStore } from '../../../store/optional-store.ts';
import type { Store } from '../../../store/store.ts';
import { logFiring } from '../../report/log-firing.ts';
import type { ActionResult } from '../../run/context.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import { type HookJob, isResultWanted } from '../hook-job.ts';
import type { Review } from '../review/run-review.ts';
import { finishReview, recordReview } from '../review/settle-review.ts';

/** Both are absent if the hook never ran, as when it was killed or superseded in the queue. */
export interface HookJobWork {
  result?: ActionResult;
  review?: Review;
}

export interface Conclusion {
  /** Stores the job's findings and messages. Call it in the transaction that settles the job. */
  record(store: Store, settled: Job): void;
  /** Then this sends the messages on their way, and logs the job. */
  finish(settled: Job): Promise<void>;
}

/** Does ahead all that must not happen inside a transaction. A job whose worker vanished never gets here. */
export async function prepareConclusion(
  job: Job,
  hookJob: HookJob,
  { result, review }: HookJobWork,
): Promise<Conclusion> {
  const { event, workspace } = hookJob.context;
  const { hook } = hookJob.selection;
  const { reason, context, message } = result?.verdict ?? {};
  const output = openSecretsAround(event.root).mask(joinTexts([result?.output, reason, context, message], '\n') ?? '');
  const authors = [...(review?.found ?? []), ...(review?.stillOpen ?? [])].flatMap(({ session }) => session ?? []);
  const sendings = new Map<string, Sending>();
  for (const target of [job.target ?? job.session, ...authors].map(parseSessionKey))
    if (!sendings.has(target.provider)) sendings.set(target.provider, await prepareSending(target));
  const noTransport = await prepareSending({ provider: '', id: '' });
  const queued: [Message, Sending][] = [];
  return {
    record(store, settled) {
      const findings = review ? recordReview(store, settled, hookJob, review) : [];
      // A review has nothing else to report but a pass.
      const mayReport = isReview(hook)
        ? settled.status === 'done' && review?.hasRun && findings.length === 0
        : settled.status !== 'failed' || claimFailure(store, hookJob);
      for (const draft of [...findings, ...(mayReport ? draftResult(settled, hookJob, output) : [])]) {
        const sending = sendings.get(draft.target.provider) ?? noTransport;
        const { message, isNew } = storeMessage(store, draft, sending);
        if (isNew) queued.push([message, sending]);
        // The job counts as read only if its message is on its way. Otherwise the next prompt still mentions it.
        if (!isNew || isPending(message)) updateJob(store, settled, { unread: 0 });
      }
    },
    async finish(settled) {
      for (const [message, sending] of queued) startRelayWorker(message, sending);
      const status = `${settled.status} as ${settled.id}`;
      const results = [
        { hook, status, durationMs: measureJob(settled) ?? 0, cause: settled.reason ?? undefined, output },
      ];
      logFiring(createOptionalStore(), { event, workspace, startedAt: Date.now(), results });
      if (isReview(hook)) await finishReview(settled, hookJob);
    },
  };
}

/**
 * Whether a failure is news for its session. A stop's check wakes no session that changed nothing, or nothing since it
 * last heard of the failure. The job then stays unread, so the next prompt mentions it.
 */
function claimFailure(store: Store, { selection: { hook }, context, covers }: HookJob): boolean {
  if (!covers || hook.run === undefined || hook.output === 'json' || isResultWanted(hook, false)) return true;
  // Without git, a shell command's changes are not seen.
  if (!context.workspace.gitDirectory) return true;
  const gate = { ...covers, hook: hookKey(hook), agent: '' };
  if (listChangesSincePass(store, covers, gate.hook).length === 0 || isRepeatedFailure(store, gate)) return false;
  recordFailure(store, gate, covers.sequence);
  return true;
}

function draftResult(job: Job, { selection: { hook }, context: { event, commit } }: HookJob, output: string): Draft[] {
  const hasFailed = job.status === 'failed';
  // A job that was killed, superseded or interrupted has no result.
  if (!(hasFailed || job.status === 'done') || !isResultWanted(hook, hasFailed)) return [];
  return [
    draftJobReport({
      ...{ job, output, commit, root: event.root, resume: hook.resume ?? false },
      summary: hasFailed ? `failed (${job.reason})` : 'passed',
      key: event.event === 'post-commit' ? `${hookKey(hook)} ${commit}` : undefined,
    }),
  ];
}
