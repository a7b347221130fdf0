// What other calls do about a worktree's backups: bring back those of runs that died, and look at the rest.
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathExists, readJsonIfWhole, readTextIfPresent } from '../../system/files.ts';
import { limit } from '../../system/limits.ts';
import { sleep } from '../../system/wait.ts';
import type { Worktree } from '../workspace.ts';
import { type CheckpointedWorktree, hasMilestone, type Manifest, milestonePath, versionPath } from './backup.ts';
import { backupsFolder, claimAbandonedBackups, isRunning, listRuns, parseOwner, removeIfEmpty } from './ownership.ts';
import { type Return, restoreUnstagedWork } from './restore.ts';

/** Unstaged work that is out of its files at this moment. */
export interface HiddenWork {
  runId: string;
  /** The process that is to give it back, if that is alive. */
  pid: number | undefined;
  files: string[];
  checkpoint: string | undefined;
}

/** One look, which is all that a call pays while no commit is running. */
export function hasBackups({ gitDirectory }: Worktree): boolean {
  return existsSync(`${gitDirectory}/${backupsFolder}`);
}

/**
 * Brings back what crashed runs had hidden in this worktree, or waits for whoever is doing so. Returns whether any file
 * may have changed. `watched` is the backup of a run that is known to be dead.
 */
export async function recoverAbandonedWork(
  worktree: CheckpointedWorktree,
  tell: (returns: Return[]) => void,
  watched?: string,
): Promise<boolean> {
  const isRecovering = (directory: string): boolean => hasMilestone({ directory }, 'recovering');
  const deadline = Date.now() + limit('recoveryWaitMs', 10_000);
  let hasChanged = false;
  for (;;) {
    for (const backup of claimAbandonedBackups(worktree, watched)) {
      await restoreUnstagedWork(backup, { how: 'crashed' }, (returns) => {
        hasChanged ||= returns.length > 0;
        tell(returns);
      });
    }
    if (!listRuns(worktree).some(isRecovering) || Date.now() > deadline) return hasChanged;
    hasChanged = true;
    await sleep(20);
  }
}

export function listHiddenWork(worktree: Worktree): HiddenWork[] {
  return listRuns(worktree).flatMap((directory) => {
    const manifest = readJsonIfWhole<Manifest>(milestonePath({ directory }, 'manifest.json'));
    const files = manifest?.hidden.filter((path) => pathExists(versionPath({ directory }, 'staged', path))) ?? [];
    if (!manifest || files.length === 0) return [];
    const pid = isRunning(directory) ? parseOwner(directory).pid : undefined;
    const checkpoint = readTextIfPresent(milestonePath({ directory }, 'checkpoint'));
    return { runId: manifest.runId, pid, files, checkpoint };
  });
}

/** Leaves notices for the next call that has someone to tell. */
export function leaveNotices(worktree: Worktree, notices: readonly string[]): void {
  if (notices.length > 0) appendFileSync(noticesPath(worktree), notices.map((notice) => `${notice}\0`).join(''));
}

export function takeNotices(worktree: Worktree): string[] {
  const path = noticesPath(worktree);
  const text = readTextIfPresent(path);
  if (text === undefined) return [];
  rmSync(path, { force: true });
  removeIfEmpty(dirname(path));
  return text.split('\0').slice(0, -1);
}

function noticesPath({ gitDirectory }: Worktree): string {
  return join(gitDirectory, backupsFolder, 'notices');
}
