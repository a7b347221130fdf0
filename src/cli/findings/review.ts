import { builtins } from '../../builtins/table.ts';
import { isInstalled } from '../../config/approvals.ts';
import { type Config, type ConfiguredHook, hookKey, readConcurrency } from '../../config/config.ts';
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
import { viewBranch } from '../../findings/view-branch.ts';
import { readHeadCommit } from '../../git/repository/history.ts';
import type { Workspace } from '../../git/workspace.ts';
import { findingReason } from '../../hooks/background/hook-job.ts';
import { listCommits } from '../../hooks/background/review/event-commits.ts';
import { listMissed, readStanding } from '../../hooks/background/review/standing.ts';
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
  const commitsOf = options.retry ? listRetries(setting) : () => named ?? listSinceBase(root, head, here.branch);
  const jobs = await awaitJobs(hooks.flatMap((hook) => startReview(setting, hook, commitsOf(hook))));

  const { open, unreviewed } = readStanding([viewBranch(openLedger(workspace), setting.tip)], config.hooks);
  const failures = jobs.filter(({ status, reason }) => status !== 'done' && reason !== findingReason);
  const lines = [
    ...(jobs.length === 0 ? ['There is no commit to review.'] : []),
    ...failures.map((job) => `${nameJob(job)} ${job.status}: ${job.reason}`),
    ...(open.length > 0 ? listOpenFindings(open) : ['No finding is open.']),
    ...listUnreviewedCommits(unreviewed),
  ];
  const report = { findings: open.map(summarizeFinding), unreviewed: unreviewed.map(reportUnreviewed) };
  printResult(options, { ...report, jobs: jobs.map(({ id }) => id) }, lines);
  return open.length + failures.length > 0 ? 1 : 0;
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

/** What a branch has that no default branch has. A default branch is itself compared with the remotes. */
function listSinceBase(root: string, head: string, branch: string): string[] {
  const defaults = ['main', 'master'];
  const remote = ['HEAD', ...defaults].map((name) => `refs/remotes/origin/${name}`);
  const bounds = defaults.includes(branch)
    ? ['--remotes']
    : [...remote, ...defaults.map((name) => `refs/heads/${name}`)];
  return listCommits(root, [head], bounds);
}

function listRetries({ workspace, config, event, tip }: Setting): (hook: ConfiguredHook) => string[] {
  const views = [viewBranch(openLedger(workspace), tip)];
  const all = [...readStanding(views, config.hooks).unreviewed, ...listMissed(views, config.hooks, event)];
  const order = new Map(views[0]?.history.map(({ id }, index) => [id, index]));
  return (hook) =>
    all
      .filter((each) => each.hook === hookKey(hook))
      .map(({ commit }) => commit.id)
      .reverse()
      .sort((a, b) => (order.get(b) ?? order.size) - (order.get(a) ?? order.size));
}

function startReview({ workspace, config, event, tip }: Setting, hook: ConfiguredHook, commits: string[]): Job[] {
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

function awaitJobs(jobs: readonly Job[]): Promise<Job[]> {
  return whileInterruptible((signal) => {
    signal.addEventListener('abort', () => transact((store) => jobs.map((job) => killJob(store, job, 'interrupted'))));
    return waitUntilSettled(jobs);
  });
}
