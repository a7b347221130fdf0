import type { Backup } from '../../git/backup/backup.ts';
import { hideUnstagedWork, markMilestone, recordFixes } from '../../git/backup/hide.ts';
import { runVariable, watchForCrash } from '../../git/backup/orphans.ts';
import { restoreUnstagedWork } from '../../git/backup/restore.ts';
import { findTemporaryIndex, restage } from '../../git/restage.ts';
import type { StagedChanges } from '../../git/staged-changes.ts';
import { warn } from '../../system/stdio.ts';
import { describeSettlements } from './staging-notices.ts';

/** `cut-off` when one was stopped by a signal or a timeout, and so may have left a file half written. */
export type FixersEnding = 'passed' | 'failed' | 'cut-off';

export interface Staging {
  backup: Backup;
  staged: StagedChanges;
  /** The staged files that fixers may rewrite. */
  fixable: string[];
  signal: AbortSignal;
}

/** Runs hooks on a worktree that shows the staged content. They call `endFixers` between the fixers and the checks. */
export async function withStagedContent<Result>(
  { backup, staged, fixable, signal }: Staging,
  runHooks: (endFixers: (ending: FixersEnding) => void) => Promise<Result>,
): Promise<Result> {
  const partial = new Set(staged.partial);
  const exposed = findTemporaryIndex(backup) ? fixable.filter((path) => !partial.has(path)) : [];
  const runId = `${process.pid}-${process.hrtime.bigint()}`;
  process.env[runVariable] = runId;
  let dismissWatcher: (() => void) | undefined;
  try {
    hideUnstagedWork(backup, staged, exposed, runId);
    if (fixable.length > 0 && partial.size + exposed.length > 0) {
      dismissWatcher = watchForCrash(backup);
      markMilestone(backup, 'fixers-started');
    }
    return await runHooks((ending) => {
      if (fixable.length === 0 || ending === 'cut-off' || signal.aborted) return;
      const untouched = recordFixes(backup, staged.partial);
      if (ending === 'failed') return;
      const paths = fixable.filter((path) => !untouched.has(path));
      restage(backup, paths, staged.flagged);
      if (paths.filter((path) => partial.has(path)).length + untouched.size === partial.size) {
        markMilestone(backup, 'restaged');
      }
    });
  } finally {
    try {
      const settlements = await restoreUnstagedWork(backup, signal.aborted ? 'interrupted' : 'ended');
      for (const notice of describeSettlements(settlements)) warn(notice);
    } finally {
      dismissWatcher?.();
    }
  }
}
