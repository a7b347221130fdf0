import { unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { debug, debugError, isDebugging } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { pathExists, readJsonIfPresent } from '../../system/files.ts';
import type { Worktree } from '../workspace.ts';
import { type Backup, type Manifest, type Milestone, milestonePath, versionFolder, versionPath } from './backup.ts';
import { statIfPresent } from './file-copies.ts';
import { endProcessesOfRun } from './orphans.ts';
import { claimAbandonedBackups, discardBackup, removeIfEmpty } from './ownership.ts';
import { type Progress, type Settlement, settleExposedFile, settleHiddenFile } from './settle.ts';

type RunEnding = 'ended' | 'interrupted' | 'crashed';

const parallelMerges = 8;

/** Brings back what crashed runs had hidden in this worktree. */
export async function recoverAbandonedWork(worktree: Worktree): Promise<Settlement[]> {
  const settlements: Settlement[][] = [];
  for (const backup of claimAbandonedBackups(worktree)) settlements.push(await restoreUnstagedWork(backup, 'crashed'));
  return settlements.flat();
}

/** Settles every file, then discards the backup. After an error it stays, and the next run carries on from there. */
export async function restoreUnstagedWork(backup: Backup, run: RunEnding): Promise<Settlement[]> {
  const manifest = readJsonIfPresent<Manifest>(milestonePath(backup, 'manifest.json'));
  const settlements = manifest ? await settleFiles(backup, manifest, run) : [];
  if (manifest && isDebugging())
    debug(`backup: the run ${run === 'interrupted' ? 'was interrupted' : run}; ${countFates(settlements)}`);
  discardBackup(backup);
  return settlements;
}

async function settleFiles(backup: Backup, manifest: Manifest, run: RunEnding): Promise<Settlement[]> {
  const reached = (milestone: Milestone): boolean => pathExists(milestonePath(backup, milestone));
  const fixersWereCut = reached('fixers-started') && !reached('fixers-ended');
  // End any fixer that outlived its run, or it would write the staged content over the restored file.
  if (fixersWereCut || run !== 'ended') await endProcessesOfRun(manifest.runId);
  const endedAt = run === 'crashed' ? (statIfPresent(milestonePath(backup, 'run-ended'))?.ctimeMs ?? 0) : Infinity;
  const progress: Progress = {
    crashed: run === 'crashed',
    fixersEnded: reached('fixers-ended'),
    restaged: reached('restaged'),
    fixersWereCut,
    endedAt,
  };

  const settlements = manifest.exposed.map((path) => settleExposedFile(backup, path, progress));
  const pending = manifest.hidden.filter((path) => pathExists(versionPath(backup, 'staged', path))).values();
  const failures: unknown[] = [];
  const settlePending = async (): Promise<void> => {
    for (const path of pending) {
      try {
        settlements.push(await settleHiddenFile(backup, path, progress));
        unlinkSync(versionPath(backup, 'staged', path));
      } catch (error) {
        debugError(`restoring ${path}`, error);
        failures.push(error);
      }
    }
  };
  await Promise.all(Array.from({ length: parallelMerges }, settlePending));
  if (failures.length > 0) {
    const originals = versionFolder(backup, 'original');
    throw new Error(`could not restore unstaged work (${describeError(failures[0])}). It is safe in ${originals}`);
  }
  for (const directory of manifest.createdDirectories) removeIfEmpty(join(backup.root, directory));
  return settlements.filter((settlement) => settlement !== undefined);
}

/** Such as `2 restored, 1 fix-dropped`. */
function countFates(settlements: readonly Settlement[]): string {
  const counts = [...Map.groupBy(settlements, ({ fate }) => fate)].map(([fate, { length }]) => `${length} ${fate}`);
  return counts.join(', ') || 'no file needed restoring';
}
