// The steps of tracking a turn's changes that ask git. When git fails, the person is told and the event goes on.
import { isMerging, listCommittedSince, markReflog } from '../../../git/changes/own-commits.ts';
import { listChangedSince, stampStatus } from '../../../git/changes/snapshot.ts';
import { listUncommitted, readSharedStatus } from '../../../git/changes/status.ts';
import type { Worktree } from '../../../git/workspace.ts';
import { listSessionsChanges } from '../../../sessions/authorship/answer-for.ts';
import { surveyWorktree } from '../../../sessions/authorship/history.ts';
import { whoChanged } from '../../../sessions/authorship/who-changed.ts';
import type { Baseline } from '../../../sessions/turn/changed-files.ts';
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import { filterFiles } from '../../match/match-files.ts';
import type { Exchange } from '../decode/exchange.ts';
import { listStopHooks } from './needs.ts';

/** How the worktree is now, as far as the stop hooks' globs reach. */
export function takeBaseline(exchange: Exchange): Baseline | undefined {
  return askGit(exchange, (worktree) => {
    const reflog = markReflog(worktree);
    const status = readSharedStatus(exchange.event);
    return { ...stampStatus(worktree.root, status, (paths) => keepCovered(exchange, paths)), at: status.at, reflog };
  });
}

/** Brings the histories of the worktree's files up to date. */
export function survey(exchange: Exchange): void {
  askGit(exchange, (worktree) => {
    const status = readSharedStatus(exchange.event);
    exchange.store.attempt((store) => surveyWorktree(store, worktree, status));
  });
}

/** The paths that changed between two baselines, and that the session answers for. */
export function listOwnChanges(exchange: Exchange, before: Baseline, now: Baseline): string[] | undefined {
  const { config, event, session, store } = exchange;
  return askGit(exchange, (worktree) => {
    const paths = keepCovered(exchange, listChangedSince(worktree.root, before, now));
    if (paths.length === 0 || before.at === undefined) return paths;
    const status = readSharedStatus(event);
    const committed =
      before.head === now.head ? new Set<string>() : listCommittedSince(worktree, before.reflog ?? 0, before.head);
    const merged = isMerging(worktree) ? status.tracked.filter((file) => !file.hasUnstaged && !file.isConflicted) : [];
    const dirty = new Set([...before.dirty, ...now.dirty].map(([path]) => path));
    const checkedOut = committed ? paths.filter((path) => !dirty.has(path) && !committed.has(path)) : [];
    const changes = {
      paths,
      status,
      since: before.at,
      committed: committed ?? new Set(paths),
      broughtIn: new Set([...checkedOut, ...merged.map(({ path }) => path)]),
      areCallsSent: listStopHooks(exchange).some(({ layer }) => config.layers[layer]?.recordsCalls),
    };
    return store.attempt((transaction) => listSessionsChanges(transaction, session, worktree, changes)) ?? paths;
  });
}

/** Whether the worktree changed between two baselines, or holds another session's uncommitted work. */
export function hasOthersChanges(exchange: Exchange, before: Baseline | undefined, now: Baseline): boolean {
  const { event, session, store } = exchange;
  const found = askGit(exchange, (worktree) => {
    if (before && listChangedSince(worktree.root, before, now).length > 0) return true;
    const files = listUncommitted(readSharedStatus(event));
    const authors = store.attempt((transaction) => whoChanged(transaction, session, worktree, files));
    return authors?.values().some(({ others }) => others.length > 0);
  });
  return found ?? false;
}

/** The paths that some stop hook's `files` and `exclude` let through. */
function keepCovered(exchange: Exchange, paths: string[]): string[] {
  return [...new Set(listStopHooks(exchange).flatMap((hook) => filterFiles(hook, paths, exchange.workspace.root)))];
}

function askGit<Value>({ workspace, notices }: Exchange, ask: (worktree: Worktree) => Value): Value | undefined {
  const { root, gitDirectory } = workspace;
  try {
    return gitDirectory ? ask({ root, gitDirectory }) : undefined;
  } catch (error) {
    debugError('comparing the worktree', error);
    const notice = `stop hooks cannot tell which files changed: ${describeError(error)}`;
    if (!notices.includes(notice)) notices.push(notice);
    return undefined;
  }
}
