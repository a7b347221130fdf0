// The work of a review's job. It writes no result: `settle-review.ts` does that as the job settles.
import { existsSync } from 'node:fs';
import { hookKey } from '../../../config/config.ts';
import type { ReportedFinding } from '../../../findings/answer/format.ts';
import { findUnfixedCarriers } from '../../../findings/changes/carry-unfixed.ts';
import { isHeld } from '../../../findings/changes/holdings.ts';
import { openLineage } from '../../../findings/changes/lineage.ts';
import { type Finding, type NewFinding, selectFindings, uncommittedPatch } from '../../../findings/ledger/finding.ts';
import { type Ledger, openLedger } from '../../../findings/ledger/ledger.ts';
import { blameCommit, findFix, isRepeatOf, locateFile } from '../../../findings/reviews/attribute.ts';
import { claimRun } from '../../../findings/reviews/runs.ts';
import { briefReviewer } from '../../../findings/text/briefing.ts';
import { describeHeadline } from '../../../findings/text/describe.ts';
import { type BranchView, viewBranch } from '../../../findings/view-branch.ts';
import { openSecretsAround } from '../../../git/repository/project-secrets.ts';
import { workspaceAt } from '../../../git/workspace.ts';
import type { RunningJob } from '../../../jobs/run-job.ts';
import { query, transact } from '../../../store/store.ts';
import { flattenText } from '../../../system/text.ts';
import type { ActionResult } from '../../run/context.ts';
import { findingReason, type HookJob } from '../hook-job.ts';
import { type Answers, askReviewer, planParts } from './ask-reviewer.ts';
import { type ChosenCommit, chooseCommits, selectCommitFiles } from './choose-commits.ts';
import { findAuthor } from './order-review.ts';
import { awaitEarlierReviews } from './unsettled-reviews.ts';

export interface Review {
  result: ActionResult;
  exitCode?: number;
  /** Whether the reviewer was started. */
  hasRun: boolean;
  /** Why it gave no answer, or not all. */
  failure?: string;
  /** Each commit that it took, with the reason if that is still unreviewed. */
  outcomes: { id: string; reason?: string }[];
  found: NewFinding[];
  fixes: { finding: Finding; patches: string[] }[];
  /** The hook's earlier findings that are still open on the branch. */
  stillOpen: Finding[];
}

const defaultMaxRuns = 50;
const mostDismissalsRead = 500;

export async function runReview(job: RunningJob, given: HookJob): Promise<Review> {
  const ledger = openLedger(given.context.workspace);
  const lineage = openLineage(ledger);
  const key = hookKey(given.selection.hook);
  const { commit: revision = '', branch = '' } = given.context;
  await awaitEarlierReviews(job, key, { ledger, lineage, tip: { revision, branch } });
  const placed = moveIfRemoved(given);
  const commits = given.context.commits ? chooseCommits(job.record.number, placed, ledger, lineage) : [];
  const hookJob = narrowTo(placed, commits);
  const { problem } = hookJob.selection;
  const { workspace, commit = '' } = hookJob.context;
  const view = viewReviewed(viewBranch(ledger, { revision: commit, branch }, lineage), commits);
  const open = view.open.filter((finding) => finding.hook === key);
  const dismissed = listDismissed(view, key, commits);

  const ids = commits.map(({ id }) => id);
  const { parts, unsent } = given.context.commits && ids.length === 0 ? noParts : planParts(hookJob, ids, open);
  if (parts.length + unsent.length === 0)
    job.log(ids.length > 0 ? 'No file needs a review.\n' : 'Every change has been reviewed before.\n');
  const obstacle = problem ?? (parts.length > 0 ? findCap(job, hookJob, ledger) : undefined);
  const answers: Answers = obstacle
    ? { findings: [], resolved: new Set(), failure: obstacle }
    : await askReviewer(job, hookJob, parts, (files) => briefReviewer(open, dismissed, files));

  const { mask } = openSecretsAround(existsSync(workspace.root) ? workspace.root : workspace.mainRoot);
  const failure = answers.failure && flattenText(mask(answers.failure), 1000);
  const fixed = open.filter(({ id }) => answers.resolved.has(id));
  const stillOpen = open.filter((finding) => !fixed.includes(finding));
  const found: NewFinding[] = [];
  for (const reported of answers.findings) {
    const finding = describeFound(locateFile(commits, reported), { job, view, commits, key, mask });
    if (![...stillOpen, ...dismissed, ...found].some((known) => isRepeatOf(known, finding))) found.push(finding);
  }
  const outcomes = commits.map(({ id, files }) => {
    const missed = unsent.find((path) => files.has(path));
    return { id, reason: failure ?? (missed && `its diff is too long: the reviewer did not get all of ${missed}`) };
  });
  const fixes = fixed.map((finding) => ({
    finding,
    patches: commits.length > 0 ? findFix(commits, finding) : [uncommittedPatch(branch)],
  }));
  // A reviewer is told not to repeat itself, which must not turn a typed run into a pass.
  const standing = given.isTyped ? stillOpen.filter(({ commitId }) => ids.length === 0 || ids.includes(commitId)) : [];
  for (const finding of standing) job.log(`Still open: ${describeHeadline(finding)}\n`);
  const result = judge(failure ?? outcomes.find(({ reason }) => reason)?.reason, found.length + standing.length);
  const hasRun = parts.length > 0 && !obstacle;
  return { result, exitCode: answers.exitCode, hasRun, failure, outcomes, found, fixes, stillOpen };
}

const noParts: ReturnType<typeof planParts> = { parts: [], unsent: [] };

function judge(gap: string | undefined, findings: number): ActionResult {
  if (gap !== undefined) return { status: 'crashed', verdict: {}, output: '', cause: gap };
  if (findings === 0) return { status: 'passed', verdict: {}, output: '' };
  return { status: 'failed', verdict: {}, output: '', cause: findingReason };
}

/** A review of commits goes on in the main checkout if its worktree was removed while it was queued. */
function moveIfRemoved(hookJob: HookJob): HookJob {
  const { event, workspace, commits } = hookJob.context;
  if (!commits || existsSync(workspace.root)) return hookJob;
  const root = existsSync(workspace.mainRoot) ? workspace.mainRoot : workspace.commonDirectory;
  process.chdir(root);
  const moved = workspaceAt(root, workspace.commonDirectory);
  return { ...hookJob, context: { ...hookJob.context, workspace: moved, event: { ...event, root, cwd: root } } };
}

/** The job with the files of these commits, and the newest as `{commit}`. */
function narrowTo(hookJob: HookJob, commits: readonly ChosenCommit[]): HookJob {
  const { selection, context } = hookJob;
  const ids = commits.map(({ id }) => id);
  if (ids.length === 0) return hookJob;
  const narrowed = selectCommitFiles(selection.hook, context.event, ids) ?? selection;
  return { ...hookJob, selection: narrowed, context: { ...context, commit: ids.at(-1) } };
}

/** The branch, once it is known which resolved findings these commits bring without their fix. */
function viewReviewed(view: BranchView, commits: readonly ChosenCommit[]): BranchView {
  const links = findUnfixedCarriers(view, commits);
  view.lineage.addLinks(links);
  return links.length > 0 ? viewBranch(view.ledger, view.tip, view.lineage) : view;
}

/** The hook's latest dismissed findings that are on this branch, or in a file of these commits. */
function listDismissed({ ledger, holdings }: BranchView, key: string, commits: readonly ChosenCommit[]): Finding[] {
  const latest = `number IN (SELECT number FROM findings WHERE state = 'dismissed' AND clone = ? AND hook = ?
    ORDER BY number DESC LIMIT ${mostDismissalsRead})`;
  return query((store) => selectFindings(store, ledger, latest, ledger.clone, key)).filter(
    (finding) => isHeld(holdings, finding) || commits.some(({ files }) => files.has(finding.file ?? '')),
  );
}

/** Counts this review toward `maxRuns`, or says that it is one too many. What a person types is never refused. */
function findCap(
  { record }: RunningJob,
  { selection: { hook }, isTyped }: HookJob,
  ledger: Ledger,
): string | undefined {
  const most = isTyped && !findAuthor(record) ? Number.POSITIVE_INFINITY : (hook.maxRuns ?? defaultMaxRuns);
  const mayRun = transact((store) => claimRun(store, ledger, hookKey(hook), record.number, most));
  return mayRun ? undefined : `it has reached its maxRuns of ${most} a day`;
}

interface Provenance {
  job: RunningJob;
  view: BranchView;
  commits: readonly ChosenCommit[];
  key: string;
  mask(text: string): string;
}

function describeFound(reported: ReportedFinding, { job, view, commits, key, mask }: Provenance): NewFinding {
  const { severity, title, file, line = null, detail } = reported;
  const { branch } = view.tip;
  const blamed = blameCommit(view.ledger.directory, commits, reported);
  const commit = blamed?.commit ?? view.history[0];
  return {
    // The answer was masked as JSON, in which an escape can hide a secret.
    ...{ severity, title: mask(title), file: file === undefined ? null : mask(file), line, detail: mask(detail) },
    ...{ commitId: commit?.id ?? '', subject: mask(commit?.subject ?? ''), committedAt: commit?.committedAt ?? 0 },
    ...{ hook: key, branch, job: job.record.id, anchor: blamed?.anchor ?? null },
    patch: blamed?.commit.patch ?? uncommittedPatch(branch),
    session: blamed ? blamed.commit.session : (findAuthor(job.record) ?? null),
  };
}
