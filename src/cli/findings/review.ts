import { builtins } from '../../builtins/table.ts';
import { isInstalled } from '../../config/approvals.ts';
import { type Config, type ConfiguredHook, readConcurrency } from '../../config/config.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import { isReview } from '../../config/reviews.ts';
import { spanRange } from '../../dispatch/diff/spans.ts';
import { readHeadTip } from '../../findings/changes/history.ts';
import { openLedger, type Tip } from '../../findings/ledger/ledger.ts';
import {
  listOpenFindings,
  listUnreviewedCommits,
  reportUnreviewed,
  summarizeFinding,
} from '../../findings/text/describe.ts';
import { type BranchView, viewBranch } from '../../findings/view-branch.ts';
import { readHeadCommit } from '../../git/repository/history.ts';
import type { Workspace } from '../../git/workspace.ts';
import { findingReason } from '../../hooks/background/hook-job.ts';
import { readStanding } from '../../hooks/background/review/standing.ts';
import { createHookJob } from '../../hooks/background/start/start-hook-job.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import { isInsideDispatch } from '../../hooks/match/switches.ts';
import type { Job } from '../../jobs/job.ts';
import { killJob } from '../../jobs/kill-job.ts';
import { nameJob } from '../../jobs/summarize-job.ts';
import { waitUntilSettled } from '../../jobs/wait-for-jobs.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { providers } from '../../providers/table.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { sessionKey } from '../../sessions/session.ts';
import { transact } from '../../store/store.ts';
import { usageError } from '../../system/errors.ts';
import { whileInterruptible } from '../../system/process/interruption.ts';
import { warn } from '../../system/stdio.ts';
import { pluralize } from '../../system/text.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { listFollowUps, listRetries, listSinceBase, type Order } from './review-orders.ts';

interface ReviewOptions extends JsonOption {
  retry?: boolean;
}

/** What the hooks of one command share. */
interface Setting {
  workspace: Workspace;
  config: Config;
  event: HookEvent;
  tip: Tip;
}

export const registerReview: RegisterCommand = (cli) => {
  withJsonOption(cli.command('review [range]', 'Run the review hooks now, by default on this branch since its base'))
    .option('--retry', 'Take only the commits that are unreviewed')
    .example('  agenthooks review')
    .example('  agenthooks review HEAD~3..HEAD')
    .example('  agenthooks review --retry')
    .action(review);
};

async function review(range: string | undefined, options: ReviewOptions): Promise<number> {
  if (range !== undefined && options.retry) throw usageError('expected a range or --retry, and got both.');
  if (isInsideDispatch()) throw new Error('a dispatched agent cannot start a review.');
  const workspace = findCurrentWorkspace();
  const { root } = workspace;
  const head = workspace.gitDirectory && readHeadCommit(root);
  if (!head) throw new Error('there is no commit here to review.');
  // Where nothing is installed, as in CI, the file counts as it stands.
  const config = isInstalled(workspace) ? loadConfigInForce(workspace) : readConfig(workspace, providers, builtins);
  const hooks = pickReviews(config.hooks);
  const event: HookEvent = {
    ...{ provider: 'manual', event: 'post-commit', native: 'post-commit', session: { id: '' } },
    ...{ cwd: root, root, files: [], raw: {} },
  };
  const here = readHeadTip(workspace);
  const named = range === undefined ? undefined : spanRange(root, range).flatMap(({ commits }) => commits);
  const revision = named?.at(-1) ?? head;
  const setting = { workspace, config, event, tip: { revision, branch: revision === head ? here.branch : '' } };
  const look = (): BranchView => viewBranch(openLedger(workspace), setting.tip);
  const orders = options.retry
    ? listRetries(look(), hooks, event)
    : hooks.map((hook) => ({ hook, commits: named ?? listSinceBase(root, head, here.branch) }));
  const jobs = await runReviews(setting, orders);
  if (options.retry && jobs.every(({ status }) => status === 'done' || status === 'failed'))
    jobs.push(...(await runReviews(setting, listFollowUps(look(), orders, jobs))));

  const { open, unreviewed } = readStanding([look()], config.hooks);
  const isLeftOver = unreviewed.some(({ commit }) => orders.some(({ commits }) => commits.includes(commit.id)));
  const failures = jobs.filter(({ status, reason }) => status !== 'done' && reason !== findingReason);
  const lines = [
    ...(jobs.length === 0 ? ['There is no commit to review.'] : []),
    ...failures.map((job) => `${nameJob(job)} ${job.status}: ${job.reason}`),
    ...(open.length > 0 ? listOpenFindings(open) : ['No finding is open.']),
    ...listUnreviewedCommits(unreviewed),
  ];
  const report = { findings: open.map(summarizeFinding), unreviewed: unreviewed.map(reportUnreviewed) };
  printResult(options, { ...report, jobs: jobs.map(({ id }) => id) }, lines);
  return open.length + failures.length > 0 || isLeftOver ? 1 : 0;
}

/** The hooks that review commits or, with none of those, any review hook. */
function pickReviews(hooks: readonly ConfiguredHook[]): ConfiguredHook[] {
  const reviews = hooks.filter(isReview);
  if (reviews.length === 0)
    throw new Error(
      'no review hook is in force here. Add a hook with "agent" and "prompt", and run `agenthooks install`.',
    );
  const ofCommits = reviews.filter(({ on }) => on.includes('post-commit') || on.includes('pre-push'));
  return ofCommits.length > 0 ? ofCommits : reviews;
}

function startReview({ workspace, config, event, tip }: Setting, { hook, commits }: Order): Job[] {
  if (commits.length === 0) return [];
  const job = createHookJob(
    {
      selection: { hook: { ...hook, relay: 'never' }, files: [], deleted: [], targets: [] },
      context: { event, workspace, commit: tip.revision, branch: tip.branch, commits },
      layers: config.layers,
      isTyped: true,
    },
    { session: sessionKey(resolveSession()), env: process.env, concurrency: readConcurrency(config) },
  );
  warn(`${hook.name} reviews ${pluralize(commits.length, 'commit')} as ${job.id}.`);
  return [job];
}

function runReviews(setting: Setting, orders: readonly Order[]): Promise<Job[]> {
  const jobs = orders.flatMap((order) => startReview(setting, order));
  return whileInterruptible((signal) => {
    signal.addEventListener('abort', () => transact((store) => jobs.map((job) => killJob(store, job, 'interrupted'))));
    return waitUntilSettled(jobs);
  });
}
