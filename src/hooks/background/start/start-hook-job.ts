import { hookKey } from '../../../config/config.ts';
import { listPlaceholders } from '../../../config/placeholders.ts';
import { isReview } from '../../../config/reviews.ts';
import { readHeadCommit, readWorkingBranch } from '../../../git/repository/history.ts';
import type { Job } from '../../../jobs/job.ts';
import { type JobRequest, startJob } from '../../../jobs/start-job.ts';
import { debug } from '../../../system/debug.ts';
import type { Selection } from '../../match/select-hooks.ts';
import { isInsideDispatch } from '../../match/switches.ts';
import { addInstallPath } from '../../run/tools/install-path.ts';
import type { HookJob, HookJobOrigin } from '../hook-job.ts';
import { listEventCommits } from '../review/event-commits.ts';
import { orderReview } from '../review/order-review.ts';

export const skippedInDispatch = 'skipped inside a dispatched agent';

/** Where every background hook becomes a job, from git and from agents alike. Says what became of it, or throws. */
export function startHookJob(hookJob: HookJob, origin: HookJobOrigin): string {
  // Otherwise a dispatched agent that commits would dispatch the next one.
  if (hookJob.selection.hook.agent !== undefined && isInsideDispatch()) return skippedInDispatch;
  const job = createHookJob(hookJob, origin);
  debug(`hook ${hookJob.selection.hook.name}: goes to the background as ${job.id}`);
  return `${job.status === 'queued' ? 'queued' : 'started'} as ${job.id}`;
}

export function createHookJob(hookJob: HookJob, { env, ...owner }: HookJobOrigin): Job {
  const { hook, files, deleted, misnamed = [] } = hookJob.selection;
  const { event, workspace, commit } = hookJob.context;
  const repeats = event.event === 'stop' || (event.event === 'post-tool' && event.tool?.class === 'edit');
  const request: JobRequest = {
    ...owner,
    kind: hook.agent === undefined ? 'bash' : 'agent',
    label: hook.name,
    hook: hook.name,
    cwd: workspace.root,
    details: { event: event.event, commit },
    ...(repeats && {
      series: JSON.stringify([hookKey(hook), workspace.root]),
      files: [...files, ...deleted, ...misnamed],
    }),
    ...(isReview(hook) && orderReview(hookJob, owner)),
  };
  const job = startJob(request, {
    kind: 'hook',
    input: hookJob,
    env: { ...addInstallPath(env, workspace), GIT_OPTIONAL_LOCKS: '0' },
  });
  if (job.status === 'failed' && job.startedAt === null) throw new Error(`${job.id} ${job.reason}`);
  return job;
}

/** Fills in the commits and the branch now, since HEAD may have moved by the time a job runs. */
export function pinContext(context: HookJob['context'], selections: readonly Selection[]): HookJob['context'] {
  const { event, workspace, args, stdin, commit, branch } = context;
  const used = selections.flatMap(({ hook }) => listPlaceholders(hook));
  const hasReview = selections.some(({ hook }) => isReview(hook));
  const needsCommit = event.provider === 'git' || used.includes('commit') || hasReview;
  const pinned = {
    ...{ event, workspace, args, stdin },
    commit: commit ?? (needsCommit ? readHeadCommit(workspace.root) : undefined),
    branch: branch ?? (used.includes('branch') || hasReview ? readWorkingBranch(workspace) : undefined),
  };
  return hasReview ? { ...pinned, commits: listEventCommits(pinned) } : pinned;
}
