// Gives stop hooks the files that the session changed. It compares the worktree with how it was when the turn began, and
// then leaves out what someone else did.
import { type ConfiguredHook, hookKey } from '../../../config/config.ts';
import { forgetSharedStatus } from '../../../git/changes/status.ts';
import {
  listChangesSincePass,
  readBaseline,
  readBaselineState,
  readLatestChange,
  recordChanges,
  recordPass,
  type SessionPlace,
  setBaselineClosed,
  writeBaseline,
} from '../../../sessions/turn/changed-files.ts';
import type { HookJob } from '../../background/hook-job.ts';
import type { FileSet } from '../../match/select-hooks.ts';
import { listToolFiles, splitByExistence } from '../../match/tool-files.ts';
import type { HookResult } from '../../run/context.ts';
import type { Exchange } from '../decode/exchange.ts';
import { hasOthersChanges, listOwnChanges, survey, takeBaseline } from './compare-worktree.ts';
import { listStopHooks, protectsWork } from './needs.ts';

export interface SessionChanges {
  /** What a background hook has checked, if it passes. */
  covers: HookJob['covers'];
  /** The files that have changed since this hook last passed. */
  listFiles(hook: ConfiguredHook): FileSet;
  /** For a session with no changes of its own: whether someone else's, or a checkout, could explain a failure. */
  hasOthersChanges(): boolean;
  recordResults(results: readonly HookResult[], turnEnded: boolean): void;
}

interface BaselineRequest {
  /** The person has just spoken. What they changed since the last turn ended is not the session's doing. */
  startsTurn?: boolean;
  /** The call has already changed the files that it names. */
  hasEdited?: boolean;
}

/** Makes sure that a baseline exists for the next stop to compare the worktree with. */
export function keepBaseline(exchange: Exchange, { startsTurn, hasEdited }: BaselineRequest): void {
  const { event, call, store } = exchange;
  const place = placeOf(exchange);
  const hasStopHooks = listStopHooks(exchange).length > 0;
  const state = hasStopHooks ? store.attempt((transaction) => readBaselineState(transaction, place)) : undefined;
  const isDue = state === 'missing' || (state === 'closed' && startsTurn);
  const baseline = isDue ? takeBaseline(exchange) : undefined;
  if (baseline || (startsTurn && protectsWork(exchange))) survey(exchange);
  if (!hasStopHooks) return;
  store.attempt((transaction) => {
    if (baseline) writeBaseline(transaction, place, baseline);
    else if (state === 'closed') setBaselineClosed(transaction, place, false);
    // No baseline shows an edit that came before it, and a folder without git never has one.
    if (state === 'missing' && hasEdited) {
      const { files, deleted } = listToolFiles(call, event);
      recordChanges(transaction, place, [...files, ...deleted]);
    }
  });
}

/** Finds what the session has changed since the baseline. Without a baseline or a store, that is all that is uncommitted. */
export function collectChanges(exchange: Exchange): SessionChanges {
  const { event, store, workspace } = exchange;
  const place = placeOf(exchange);
  const now = listStopHooks(exchange).length > 0 ? takeBaseline(exchange) : undefined;
  const before = now && store.attempt((transaction) => readBaseline(transaction, place));
  const changed = (now && before && listOwnChanges(exchange, before, now)) ?? now?.dirty.map(([path]) => path) ?? [];
  if (now || protectsWork(exchange)) survey(exchange);
  const sequence = store.attempt((transaction) => {
    recordChanges(transaction, place, changed);
    if (now) writeBaseline(transaction, place, now);
    return readLatestChange(transaction);
  });
  return {
    covers: sequence === undefined ? undefined : { ...place, sequence },
    listFiles(hook) {
      const paths = store.attempt((transaction) => listChangesSincePass(transaction, place, hookKey(hook)));
      return splitByExistence(workspace.root, paths ?? changed);
    },
    hasOthersChanges: () => now !== undefined && hasOthersChanges(exchange, before, now),
    recordResults(results, turnEnded) {
      // Take the baseline again after fixers, so that their rewrites do not count as new changes. The checks saw them.
      const hasFixed = results.some(({ hook }) => hook.fix);
      if (hasFixed) forgetSharedStatus(event);
      const fixed = hasFixed ? takeBaseline(exchange) : undefined;
      store.attempt((transaction) => {
        if (fixed) writeBaseline(transaction, place, fixed);
        setBaselineClosed(transaction, place, turnEnded);
        for (const { hook, status, skipped } of results) {
          if (status === 'passed' && !skipped) recordPass(transaction, place, hookKey(hook), sequence ?? 0);
        }
      });
    },
  };
}

export function placeOf({ session, workspace }: Exchange): SessionPlace {
  return { session, root: workspace.root };
}
