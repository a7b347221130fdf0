// Brings back the work that a killed commit had hidden: from its watcher, or else from the next call of any kind.
import { releaseCheckpoint, saveCheckpoint } from '../../checkpoints/save.ts';
import { takeOverShelf } from '../../checkpoints/shelf.ts';
import type { Handoff } from '../../detach/handoff.ts';
import { describeWorker } from '../../detach/start-worker.ts';
import type { Backup, CheckpointedWorktree } from '../../git/backup/backup.ts';
import { hasBackups, leaveNotices, recoverAbandonedWork, takeNotices } from '../../git/backup/recover.ts';
import type { Recovery } from '../../git/backup/watcher.ts';
import { type Workspace, type Worktree, workspaceAt } from '../../git/workspace.ts';
import { debugError } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { warn } from '../../system/stdio.ts';
import { describeRecovery } from './staging-notices.ts';

export function withCheckpoints({ root, gitDirectory }: Worktree): CheckpointedWorktree {
  const workspace = workspaceAt(root, gitDirectory);
  return {
    root,
    gitDirectory,
    checkpoints: {
      save: (request) => saveCheckpoint(workspace, request)?.id,
      release: (id) => releaseCheckpoint(workspace, id),
    },
  };
}

/** For a call that goes on to use the worktree, and so must fail if the work cannot come back. True when some did. */
export async function recoverAndTell(worktree: Worktree): Promise<boolean> {
  takeOverShelf(workspaceAt(worktree.root, worktree.gitDirectory));
  return recover(worktree, (notice) => warn(notice));
}

/**
 * For any other call, which a failure must not stop. Returns what the person should be told. If there is nobody to tell,
 * that waits for a later call.
 */
export async function recoverInPassing(workspace: Workspace, canTell = true): Promise<string[]> {
  const { root, gitDirectory } = workspace;
  const notices: string[] = [];
  if (!gitDirectory) return notices;
  try {
    takeOverShelf(workspace);
    await recover({ root, gitDirectory }, canTell ? (notice) => notices.push(notice) : undefined);
  } catch (error) {
    debugError('bringing back hidden work', error);
    notices.push(describeError(error));
  }
  return notices;
}

export function planRecovery({ root, gitDirectory, directory }: Backup): Recovery {
  return describeWorker('recover', { root, gitDirectory, directory });
}

/** The worker that a watcher starts when its run has died. */
export function recoverForWatcher({ context }: Handoff): Promise<boolean> {
  const { directory, ...worktree } = context as Worktree & { directory: string };
  return recover(worktree, undefined, directory);
}

async function recover(worktree: Worktree, tell: ((notice: string) => void) | undefined, watched?: string) {
  if (!hasBackups(worktree)) return false;
  const pass = (notices: string[]): void => (tell ? notices.forEach(tell) : leaveNotices(worktree, notices));
  const checkpointed = withCheckpoints(worktree);
  const hasChanged = await recoverAbandonedWork(checkpointed, (returns) => pass(describeRecovery(returns)), watched);
  if (tell) pass(takeNotices(worktree));
  return hasChanged;
}
