// Decides which of a job's commits its reviewer has to see.
import { type ConfiguredHook, hookKey } from '../../../config/config.ts';
import { keepReachable, readAmends, tipOfBranch } from '../../../findings/changes/history.ts';
import type { Lineage } from '../../../findings/changes/lineage.ts';
import { type CommitPatch, isSumOf } from '../../../findings/changes/read-patches.ts';
import type { Ledger } from '../../../findings/ledger/ledger.ts';
import {
  forgetCommit,
  isPatchReviewed,
  listPredecessors,
  listQueued,
  listReviewsOfPatch,
  recordOutcome,
} from '../../../findings/reviews/reviewed.ts';
import { type Changes, changesOfHead } from '../../../git/changes/changes.ts';
import type { HookEvent } from '../../../protocol/event.ts';
import { query, transact } from '../../../store/store.ts';
import { limit } from '../../../system/limits.ts';
import { type Selection, selectFiles } from '../../match/select-hooks.ts';
import type { HookJob } from '../hook-job.ts';

export interface ChosenCommit extends CommitPatch {
  /** The key of the session that made it, if one did. */
  session: string | null;
}

export function mostCommits(): number {
  return limit('reviewCommits', 200);
}

/** Gives those commits, oldest first, and records what becomes of the others. */
export function chooseCommits(job: number, hookJob: HookJob, ledger: Ledger, lineage: Lineage): ChosenCommit[] {
  const { selection, context, isTyped } = hookJob;
  const { event, workspace, commit = '', branch = '' } = context;
  const hook = hookKey(selection.hook);
  const queued = query((store) => listQueued(store, job));
  const sessions = new Map(queued.map(({ id, session }) => [id, session]));
  // They are read before the rewrites, which are followed only from a commit that is known.
  const patches = lineage.read([...sessions.keys()].slice(-mostCommits()));
  lineage.learnRewrites(readAmends(workspace.gitDirectory ?? ledger.directory, tipOfBranch(branch).revision || 'HEAD'));
  const live = new Set(keepReachable(ledger, [...sessions.keys()], ['--branches', commit]).map(({ id }) => id));
  const isReviewed = (patch: string): boolean => query((store) => isPatchReviewed(store, ledger, hook, patch));

  const judge = (candidate: CommitPatch): 'review' | 'reviewed' | 'forget' => {
    if (!live.has(candidate.id)) return 'forget';
    if (!selectCommitFiles(selection.hook, event, [candidate.id])) return 'reviewed';
    if (isTyped) return 'review';
    if (isReviewed(candidate.patch)) return 'reviewed';
    const sources = lineage.read(query((store) => listPredecessors(store, ledger, candidate.id)));
    if (sources.length > 1 && sources.every(({ patch }) => isReviewed(patch)) && isSumOf(candidate, sources))
      return 'reviewed';
    // A rebase is no reason to review a change that it left as it was, and that the hook was never asked about.
    const wasOnlyMoved = event.event !== 'pre-push' && sources.some(({ patch }) => patch === candidate.patch);
    const given = query((store) => listReviewsOfPatch(store, ledger, hook, candidate.patch));
    return wasOnlyMoved && given.every(({ id }) => id === candidate.id) ? 'forget' : 'review';
  };
  const { review = [], reviewed = [], forget = [] } = Object.groupBy(patches, judge);
  transact((store) => {
    const tooMany = `a review takes at most ${mostCommits()} commits`;
    for (const { id } of queued.slice(0, -mostCommits())) recordOutcome(store, ledger, hook, id, tooMany);
    for (const { id } of reviewed) recordOutcome(store, ledger, hook, id);
    for (const { id } of forget) forgetCommit(store, ledger, hook, id);
  });
  return review.map((each) => ({ ...each, session: sessions.get(each.id) ?? null }));
}

/** A hook's selection from the files of these commits, whether or not the worktree has them. */
export function selectCommitFiles(
  hook: ConfiguredHook,
  event: HookEvent,
  ids: readonly string[],
): Selection | undefined {
  const files = selectFiles(hook, event, (): Changes => {
    const changes = ids.map((id) => changesOfHead(event.root, id));
    const gather = (key: keyof Changes): string[] => [...new Set(changes.flatMap((each) => each[key] ?? []))];
    return { files: gather('files'), deleted: gather('deleted'), links: gather('links') };
  });
  return files && { hook, ...files };
}
