// Which worktrees have something to show, and what.
import { listLedgers, mayHaveNews } from '../../findings/ledger/ledger.ts';
import { listWorktreeRoots } from '../../git/workspace.ts';
import { settleAbandonedJobs } from '../../jobs/settle-job.ts';
import { listStatuses } from '../../sessions/children/status.ts';
import { listSessionRoots } from '../../sessions/session.ts';
import { listFirings } from '../../store/firings.ts';
import { query } from '../../store/store.ts';
import { type ReadBacklog, readBacklog, readWorktree, reportWorktree, type WorktreeStatus } from './read-worktree.ts';

export interface Overview {
  /** The worktree in which the command was typed. */
  here: WorktreeStatus;
  /** Those with something to show: first the ones with a session, then by path, so that none jumps about. */
  worktrees: WorktreeStatus[];
}

const denials = { shown: 5, withinMs: 24 * 3_600_000, searched: 500 };

export function readOverview(root: string, all: boolean, read: ReadBacklog = readBacklog): Overview {
  const scope = all ? undefined : root;
  settleAbandonedJobs();
  const sessions = listStatuses(scope).filter(({ status }) => status === 'idle' || status === 'monitoring');
  const filter = { root: scope, denied: true, since: Date.now() - denials.withinMs, limit: denials.searched };
  const denied = query((store) => listFirings(store, filter));
  const readAt = (place: string): WorktreeStatus => {
    const isThere = (each: { root: string }): boolean => each.root === place;
    const latest = denied.filter(isThere).slice(-denials.shown).reverse();
    return readWorktree(place, { sessions: sessions.filter(isThere), denials: latest }, read);
  };
  const others = new Set(all ? [...listKnownRoots(), ...denied.map((firing) => firing.root)] : []);
  others.delete(root);
  const here = readAt(root);
  const worktrees = [here, ...[...others].map(readAt)].filter(hasNews);
  const rank = ({ sessions }: WorktreeStatus): number => Number(sessions.length === 0);
  return { here, worktrees: worktrees.sort((a, b) => rank(a) - rank(b) || a.root.localeCompare(b.root)) };
}

/** The fields of a plain `status --json`, and the same for each worktree. */
export function reportOverview({ here, worktrees }: Overview) {
  return {
    ...reportWorktree(here),
    worktrees: worktrees.map((worktree) => {
      const { root, branch, isRemoved, denials, problem } = worktree;
      return { root, branch, removed: isRemoved, ...reportWorktree(worktree), denials, problem };
    }),
  };
}

/** Findings outlast the sessions that caused them, so their clones count too. */
function listKnownRoots(): string[] {
  const reviewed = query((store) => listLedgers(store).filter((ledger) => mayHaveNews(store, ledger)));
  return [...query(listSessionRoots), ...reviewed.flatMap(({ directory }) => listWorktreeRoots(directory))];
}

function hasNews({ isRemoved, sessions, jobs, problem, ...rest }: WorktreeStatus): boolean {
  const waiting = isRemoved ? [] : [rest.notices, rest.hidden, rest.open, rest.unreviewed, rest.messages, rest.denials];
  return problem !== undefined || [sessions, jobs, ...waiting].some(({ length }) => length > 0);
}
