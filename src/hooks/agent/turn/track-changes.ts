// Gives stop hooks the files that the session changed, by comparing the worktree with how it was when the turn began.
import { type ConfiguredHook, hookKey } from '../../../config/config.ts';
import { listChangedSince, takeSnapshot, type WorktreeSnapshot } from '../../../git/changes/snapshot.ts';
import { isStop } from '../../../protocol/event-names.ts';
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
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import type { HookJob } from '../../background/hook-job.ts';
import type { FileSet } from '../../match/select-hooks.ts';
import { listToolFiles, splitByExistence } from '../../match/tool-files.ts';
import type { HookResult } from '../../run/context.ts';
import type { Exchange } from '../decode/exchange.ts';

export interface SessionChanges {
  /** What a background hook has checked, if it passes. */
  covers: HookJob['covers'];
  /** The files that have changed since this hook last passed. */
  listFiles(hook: ConfiguredHook): FileSet;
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
  if (!hasStopHooks(exchange)) return;
  const place = placeOf(exchange);
  const state = store.attempt((transaction) => readBaselineState(transaction, place));
  const startsAfresh = state === 'closed' && startsTurn;
  const snapshot = state === 'missing' || startsAfresh ? trySnapshot(exchange) : undefined;
  store.attempt((transaction) => {
    if (snapshot) writeBaseline(transaction, place, snapshot);
    else if (state === 'closed') setBaselineClosed(transaction, place, false);
    // No baseline shows an edit that came before it, and a folder without git never has one.
    if (state === 'missing' && hasEdited) {
      const { files, deleted } = listToolFiles(call, event);
      recordChanges(transaction, place, [...files, ...deleted]);
    }
  });
}

/** Finds what has changed since the baseline. Without a baseline or a store, that is all that is uncommitted. */
export function collectChanges(exchange: Exchange): SessionChanges {
  const { store, workspace } = exchange;
  const place = placeOf(exchange);
  const snapshot = hasStopHooks(exchange) ? trySnapshot(exchange) : undefined;
  const baseline = snapshot && store.attempt((transaction) => readBaseline(transaction, place));
  const changed =
    (snapshot && unlessItFails(exchange, () => listChangedSince(workspace.root, baseline, snapshot))) ??
    listDirty(snapshot);
  const sequence = store.attempt((transaction) => {
    recordChanges(transaction, place, changed);
    if (snapshot) writeBaseline(transaction, place, snapshot);
    return readLatestChange(transaction);
  });
  return {
    covers: sequence === undefined ? undefined : { ...place, sequence },
    listFiles(hook) {
      const paths = store.attempt((transaction) => listChangesSincePass(transaction, place, hookKey(hook)));
      return splitByExistence(workspace.root, paths ?? changed);
    },
    recordResults(results, turnEnded) {
      // The checks ran after the fixers, so what those rewrote is no news to any hook.
      const fixed = results.some(({ hook }) => hook.fix) ? trySnapshot(exchange) : undefined;
      store.attempt((transaction) => {
        if (fixed) writeBaseline(transaction, place, fixed);
        setBaselineClosed(transaction, place, turnEnded);
        for (const { hook, status } of results) {
          if (status === 'passed') recordPass(transaction, place, hookKey(hook), sequence ?? 0);
        }
      });
    },
  };
}

function hasStopHooks({ hooks, provider }: Exchange): boolean {
  const isNativeStop = (name: string): boolean => isStop(provider.events[name.split(':')[1] ?? '']?.event);
  return hooks.some(({ on, guard }) => !guard && on.some((name) => isStop(name) || isNativeStop(name)));
}

function placeOf({ session, workspace }: Exchange): SessionPlace {
  return { session, root: workspace.root };
}

function listDirty(snapshot: WorktreeSnapshot | undefined): string[] {
  return snapshot?.dirty.map(([path]) => path) ?? [];
}

function trySnapshot(exchange: Exchange): WorktreeSnapshot | undefined {
  const { gitDirectory, root } = exchange.workspace;
  return gitDirectory ? unlessItFails(exchange, () => takeSnapshot(root)) : undefined;
}

function unlessItFails<Value>({ notices }: Exchange, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    debugError('comparing the worktree', error);
    notices.push(`stop hooks cannot tell which files changed: ${describeError(error)}`);
    return undefined;
  }
}
