// Runs the reviewer once for each directory and each part of the diff, and gathers what it says.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listPlaceholders } from '../../../config/placeholders.ts';
import { buildReviewDiff } from '../../../dispatch/diff/review-diff.ts';
import { planLaunch } from '../../../dispatch/plan/plan-launch.ts';
import { runAgent } from '../../../dispatch/run/run-agent.ts';
import { answerFormat, type ReportedFinding } from '../../../findings/answer/format.ts';
import { parseAnswer } from '../../../findings/answer/parse-answer.ts';
import type { Finding } from '../../../findings/ledger/finding.ts';
import type { Briefing } from '../../../findings/text/briefing.ts';
import type { RunningJob } from '../../../jobs/run-job.ts';
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import { createDiffFilter } from '../../match/diff-filter.ts';
import type { Target } from '../../match/select-hooks.ts';
import { backgroundTimeoutMs } from '../../run/context.ts';
import type { HookJob } from '../hook-job.ts';
import { createRequest } from '../worker/run-dispatch-hook.ts';

export interface ReviewPart {
  target: Target;
  /** The diff, where there is one. */
  text?: string;
  files: string[];
}

export interface Answers {
  findings: ReportedFinding[];
  /** The ids of the findings that it was given, and says are fixed. */
  resolved: Set<string>;
  /** Why a part got no answer. No later part is tried, since a login or a rate limit would fail each. */
  failure?: string;
  exitCode?: number;
}

/**
 * Splits a review into runs. `unsent` names the files that fit in none. With only files that need no review, there is no
 * run, unless one of them has an open finding, which its change may fix.
 */
export function planParts(
  hookJob: HookJob,
  commits: readonly string[],
  open: readonly Finding[],
): { parts: ReviewPart[]; unsent: string[] } {
  const { hook, targets } = hookJob.selection;
  const { workspace, commit } = hookJob.context;
  const shown = commits.length > 0 ? [...commits] : commit && listPlaceholders(hook).includes('commit') ? [commit] : [];
  if (shown.length === 0) return { parts: targets.map((target) => ({ target, files: target.files })), unsent: [] };
  const diffs = targets.map((target) => {
    const { findReadGuard = () => undefined } = createRequest(hookJob, target);
    const filter = createDiffFilter(hook, target.directory, workspace.root, findReadGuard);
    const { parts, leftOut, unsent } = buildReviewDiff(workspace.root, shown, filter);
    const isAllLeftOut = commits.length > 0 && leftOut.length + unsent.length > 0 && parts[0]?.files.length === 0;
    const mayFix = leftOut.some(({ path }) => open.some(({ file }) => file === path));
    return { parts: isAllLeftOut && !mayFix ? [] : parts.map((part) => ({ ...part, target })), unsent };
  });
  return { parts: diffs.flatMap(({ parts }) => parts), unsent: diffs.flatMap(({ unsent }) => unsent) };
}

export async function askReviewer(
  job: RunningJob,
  hookJob: HookJob,
  parts: readonly ReviewPart[],
  brief: (files: readonly string[]) => Briefing,
): Promise<Answers> {
  const { root } = hookJob.context.workspace;
  const deadline = Date.now() + (hookJob.selection.hook.timeout ?? backgroundTimeoutMs());
  const answers: Answers = { findings: [], resolved: new Set() };
  for (const [index, { target, text, files }] of parts.entries()) {
    if (job.signal.aborted) return { ...answers, failure: 'it was stopped' };
    if (target.directory !== '.') job.log(`In ${target.directory}:\n`);
    if (parts.length > 1) job.log(`Part ${index + 1} of ${parts.length}:\n`);
    const { paragraphs, given } = brief(files);
    // The diff is all there is of a directory that the worktree no longer has.
    const place = existsSync(join(root, target.directory)) ? target : { ...target, directory: '.' };
    try {
      const briefing = [...(text ? [text] : []), ...paragraphs, answerFormat];
      const plan = await planLaunch({ ...createRequest(hookJob, place), briefing });
      const { answer, failure, exitCode } = await runAgent(job, plan, deadline - Date.now());
      answers.exitCode ||= exitCode;
      if (failure !== undefined) return { ...answers, failure };
      const read = parseAnswer(answer, root);
      if (read.kind === 'unreadable') return { ...answers, failure: read.cause };
      answers.findings.push(...read.findings);
      for (const { id } of given) if (read.resolved.includes(id)) answers.resolved.add(id);
    } catch (error) {
      debugError(`dispatching ${hookJob.selection.hook.name}`, error);
      return { ...answers, failure: describeError(error) };
    }
  }
  return answers;
}
