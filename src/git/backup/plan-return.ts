// Decides what becomes of each file when a run is over. Nothing here writes to the worktree: restore.ts does.
import { pathExists, statIfPresent } from '../../system/files.ts';
import { isObstructed } from '../changes/staged-changes.ts';
import { type Backup, versionPath, worktreePath } from './backup.ts';
import { changeStamp, isSameFile, removeLeftover } from './file-copies.ts';
import { mergeVersions } from './merge.ts';

/** How far the run came. */
export interface Progress {
  crashed: boolean;
  fixersEnded: boolean;
  restaged: boolean;
  fixersWereCut: boolean;
  /** When the run ended, or 0 if that is not known. What was written later is not a fixer's work. */
  endedAt: number;
  /** The files that an editor saved whole while the fixers ran. They have the person's work already. */
  saved: ReadonlySet<string>;
  /** Whether the file is still the one that was being committed, and not one that a stash or a checkout put there. */
  belongs(path: string): Promise<boolean>;
}

/**
 * - `unchanged`: the file has the person's work already.
 * - `restored`: the person's work is in the file, with any fix merged in.
 * - `merged`: the same, with someone's edit since a crash.
 * - `fix-conflicts`, `fix-cut-off`: the file is the person's, byte for byte, without what a fixer did.
 * - `superseded`: the file keeps a newer edit, and the person's version is in a checkpoint.
 * - `elsewhere`: git has since replaced the file, and the person's version is in a checkpoint.
 */
export type Fate = 'unchanged' | 'restored' | 'merged' | 'fix-conflicts' | 'fix-cut-off' | 'superseded' | 'elsewhere';

export interface ReturnPlan {
  path: string;
  /** The file's stamp, before anything was decided from its content. */
  stamp: string;
  fate: Fate;
  /** The version to put in the file's place, if any. */
  put?: 'original' | 'merged';
  /** What is in the file now would be nowhere afterwards. */
  savesPresent?: boolean;
}

type Decision = Omit<ReturnPlan, 'path' | 'stamp'>;

/** Plans one file's return. A file that was saved and not hidden needs one only if the fixers were cut off. */
export async function planReturn(
  backup: Backup,
  { path, isHidden }: { path: string; isHidden: boolean },
  progress: Progress,
): Promise<ReturnPlan> {
  const file = worktreePath(backup, path);
  const stamp = changeStamp(file);
  const plan = (decision: Decision): ReturnPlan => ({ path, stamp, ...decision });
  if (isObstructed(backup.root, path)) return plan({ fate: isHidden ? 'superseded' : 'unchanged' });
  removeLeftover(file);
  if (isSameFile(file, versionPath(backup, 'original', path))) return plan({ fate: 'unchanged' });
  if (progress.saved.has(path)) return plan({ fate: 'superseded' });
  if (isHidden && isSameFile(file, versionPath(backup, 'staged', path)))
    return plan({ fate: 'restored', put: 'original' });
  if (isHalfWritten(file, progress)) return plan({ fate: 'fix-cut-off', put: 'original', savesPresent: true });
  return plan(isHidden ? await planMerge(backup, path, progress) : { fate: 'superseded' });
}

async function planMerge(backup: Backup, path: string, progress: Progress): Promise<Decision> {
  const [file, fixed] = [worktreePath(backup, path), versionPath(backup, 'fixed', path)];
  const isFixersWork = progress.fixersEnded && isSameFile(file, fixed) && (pathExists(fixed) || !progress.crashed);
  const merges = await mergeVersions(backup, path, file);
  if (merges && isSameFile(file, versionPath(backup, 'merged', path))) return { fate: 'unchanged' };
  if (isFixersWork && merges) return { fate: 'restored', put: 'merged', savesPresent: !progress.restaged };
  if (isFixersWork) return { fate: 'fix-conflicts', put: 'original', savesPresent: true };
  if (!(await progress.belongs(path))) return { fate: 'elsewhere' };
  if (!merges) return { fate: 'superseded' };
  return { fate: progress.crashed ? 'merged' : 'restored', put: 'merged', savesPresent: true };
}

/** Whether the last write to the file may be that of a fixer that was cut off. */
function isHalfWritten(file: string, { fixersWereCut, endedAt }: Progress): boolean {
  return fixersWereCut && (statIfPresent(file)?.ctimeMs ?? Number.MAX_VALUE) <= endedAt;
}
