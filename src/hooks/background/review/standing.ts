// How a branch stands with its reviews, for whoever commits, pushes or asks.
import { type ConfiguredHook, hookKey } from '../../../config/config.ts';
import { isReview } from '../../../config/reviews.ts';
import { keepReachable, readHeadTip } from '../../../findings/changes/history.ts';
import { type Finding, markTold, selectFindings, sortBySeverity } from '../../../findings/ledger/finding.ts';
import { type Ledger, openLedger, type Tip } from '../../../findings/ledger/ledger.ts';
import {
  isPatchReviewed,
  listNeverQueued,
  listUnreviewed,
  type UnreviewedCommit,
} from '../../../findings/reviews/reviewed.ts';
import { listDismissals, listOpenFindings, listUnreviewedCommits } from '../../../findings/text/describe.ts';
import { type BranchView, viewBranch } from '../../../findings/view-branch.ts';
import {
  findPushRemote,
  groupByPushedCommit,
  type PushedRef,
  parsePushedRefs,
} from '../../../git/changes/pushed-changes.ts';
import { readWorkingBranch } from '../../../git/repository/history.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { settleAbandonedJobs } from '../../../jobs/settle-job.ts';
import type { HookEvent } from '../../../protocol/event.ts';
import { createOptionalStore } from '../../../store/optional-store.ts';
import { query } from '../../../store/store.ts';
import { mostCommits, selectCommitFiles } from './choose-commits.ts';
import { listUnpushed } from './event-commits.ts';

export interface Standing {
  open: Finding[];
  unreviewed: UnreviewedCommit[];
}

/** As many lines of one kind as a commit or a push prints. */
export const linesShown = 10;

/** What git gives `pre-push`. */
export interface Push {
  args?: readonly string[];
  stdin: string;
}

/** HEAD or, for a push, its tips: all but a new name on history that the remote has, such as an earlier release's tag. */
export function listTips(workspace: Workspace, push: Push | undefined): Tip[] {
  if (!push) return [readHeadTip(workspace)];
  const nameBranch = ({ localRef }: PushedRef): string | undefined =>
    localRef === 'HEAD' ? readWorkingBranch(workspace) : /^refs\/heads\/(.+)/.exec(localRef)?.[1];
  const groups = groupByPushedCommit(workspace.root, parsePushedRefs(push.stdin), findPushRemote(push.args));
  return [...groups].map(([revision, refs]) => ({
    revision,
    branch: refs.map(nameBranch).find(Boolean) ?? '',
  }));
}

export function readStanding(views: readonly BranchView[], hooks: readonly ConfiguredHook[]): Standing {
  settleAbandonedJobs();
  const keys = hooks.filter(isReview).map(hookKey);
  const open = new Map(views.flatMap((view) => view.open).map((finding) => [finding.id, finding]));
  const unreviewed = query((store) => views.flatMap((view) => listUnreviewed(store, view, keys)));
  return {
    open: sortBySeverity([...open.values()]),
    unreviewed: [...new Map(unreviewed.map((each) => [`${each.commit.id} ${each.hook}`, each])).values()],
  };
}

/**
 * The unpushed commits that a review hook never heard of, as when hooks were off. A hook with conditions may have meant
 * to pass them over, and does not count. `pushed` is git's input to `pre-push`.
 */
export function listMissed(
  views: readonly BranchView[],
  hooks: readonly ConfiguredHook[],
  event: HookEvent,
  pushed?: string,
): UnreviewedCommit[] {
  const reviews = hooks.filter(
    (hook) => isReview(hook) && hook.on.includes('post-commit') && !(hook.branch ?? hook.by ?? hook.if ?? hook.skipIn),
  );
  const tips = views.flatMap(({ history }) => history[0]?.id ?? []);
  const { ledger, lineage } = views[0] ?? {};
  if (!ledger || !lineage || reviews.length === 0 || tips.length === 0) return [];
  const ids = listUnpushed(event.root, tips, pushed).reverse();
  return reviews.flatMap((hook) => {
    const key = hookKey(hook);
    const unknown = query((store) => listNeverQueued(store, ledger, key, ids));
    const excused = lineage
      .read(unknown.slice(0, mostCommits()))
      .filter(
        ({ id, patch }) =>
          query((store) => isPatchReviewed(store, ledger, key, patch)) || !selectCommitFiles(hook, event, [id]),
      );
    const missed = unknown.filter((id) => !excused.some((commit) => commit.id === id));
    return keepReachable(ledger, missed, tips).map((commit) => ({
      commit,
      hook: key,
      reason: 'no review was started',
    }));
  });
}

/** The lines for a person at a commit or a push. Agents' dismissals are in them once. */
export function describeNews(workspace: Workspace, hooks: readonly ConfiguredHook[], push?: Push): string[] {
  const ledger = openLedger(workspace);
  const { open, unreviewed } = readStanding(
    listTips(workspace, push).map((tip) => viewBranch(ledger, tip)),
    hooks,
  );
  return [
    ...listOpenFindings(open, linesShown),
    ...listUnreviewedCommits(unreviewed, linesShown),
    ...describeDismissals(ledger),
  ];
}

/** What agents have dismissed since a person was last told. `isPerson` is asked only if there is any. */
export function describeDismissals(ledger: Ledger, isPerson = (): boolean => true): string[] {
  const dismissed = query((store) => selectFindings(store, ledger, 'isNews'));
  if (dismissed.length === 0 || !isPerson()) return [];
  createOptionalStore().attempt((store) => markTold(store, dismissed));
  return listDismissals(dismissed);
}
