import { mkdirSync, readlinkSync, renameSync, rmdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listDirectory, statIfPresent, unlessMissing } from '../../system/files.ts';
import { limit } from '../../system/limits.ts';
import { isAlive, readProcess } from '../../system/process/processes.ts';
import { makeSharedDirectory } from '../repository/shared-files.ts';
import type { Worktree } from '../workspace.ts';
import { type Backup, type CheckpointedWorktree, markMilestone, milestonePath } from './backup.ts';

/**
 * Holds a worktree's backups, in its git directory. Shims test for it: it exists only during a run, and from a crash until
 * the person has been told.
 */
export const backupsFolder = 'agenthooks/backup';

/**
 * Runs the work with a new backup, and throws if another run is in this worktree. The second would take hidden files
 * for fully staged ones.
 */
export async function withBackup<Result>(worktree: CheckpointedWorktree, work: (backup: Backup) => Promise<Result>) {
  const backup = { ...worktree, directory: ownDirectory(worktree) };
  makeSharedDirectory(join(worktree.gitDirectory, dirname(backupsFolder)));
  mkdirSync(backup.directory, { recursive: true });
  const rival = listRuns(worktree).find((directory) => directory !== backup.directory && isRunning(directory));
  if (rival) {
    discardBackup(backup);
    const { pid } = parseOwner(rival);
    throw new Error(`another commit is running its hooks in this worktree (process ${pid}). Try again when it ends.`);
  }
  const heartbeat = setInterval(() => unlessMissing(() => touch(backup.directory)), 1000);
  try {
    return await work(backup);
  } finally {
    clearInterval(heartbeat);
  }
}

/**
 * Takes over the backups of runs that died, and the one whose watcher has seen it die. Of several processes that try at
 * once, one gets each.
 */
export function* claimAbandonedBackups(worktree: CheckpointedWorktree, watched?: string): Generator<Backup> {
  for (const abandoned of listRuns(worktree).filter((directory) => directory === watched || !isRunning(directory))) {
    const directory = ownDirectory(worktree);
    const claimed = unlessMissing(() => {
      markMilestone({ directory: abandoned }, 'recovering');
      touch(abandoned);
      renameSync(abandoned, directory);
      return true;
    });
    if (claimed) yield { ...worktree, directory };
  }
}

export function discardBackup(backup: Backup): void {
  const { directory, takeAway } = backup;
  // The manifest goes first, so that half a backup is never taken for a whole one.
  rmSync(milestonePath(backup, 'manifest.json'), { force: true });
  if (takeAway) takeAway();
  else rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  removeIfEmpty(dirname(directory));
}

export function removeIfEmpty(directory: string): void {
  try {
    rmdirSync(directory);
  } catch {
    // Someone else has put something there, or removed it.
  }
}

/** The directories of this worktree's backups. */
export function listRuns({ gitDirectory }: Worktree): string[] {
  const parent = join(gitDirectory, backupsFolder);
  const names = listDirectory(parent);
  return names.filter((name) => /^\d+_/.test(name)).map((name) => join(parent, name));
}

/** A new backup's path. Its name says which process owns it, so that one rename both claims it and names the owner. */
function ownDirectory({ gitDirectory }: Worktree): string {
  const started = Buffer.from(readProcess(process.pid)?.started ?? '').toString('hex');
  return join(gitDirectory, backupsFolder, [process.pid, started, pidNamespace(), process.hrtime.bigint()].join('_'));
}

export function parseOwner(directory: string) {
  const [pid, started = '', namespace] = basename(directory).split('_');
  return { pid: Number(pid), started: Buffer.from(started, 'hex').toString(), namespace };
}

export function isRunning(directory: string): boolean {
  const owner = parseOwner(directory);
  if (owner.started && owner.namespace === pidNamespace()) return isAlive(owner);
  // Go by the heartbeat, since a process in a sandbox or a container cannot be looked up from outside it.
  return Date.now() - (statIfPresent(directory)?.mtimeMs ?? 0) < limit('backupHeartbeatMs', 20_000);
}

function pidNamespace(): string {
  return unlessMissing(() => readlinkSync('/proc/self/ns/pid'))?.replaceAll(/\D/g, '') ?? '';
}

function touch(path: string): void {
  utimesSync(path, new Date(), new Date());
}
