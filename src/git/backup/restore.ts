import { lutimesSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { debug, debugError, isDebugging } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { pathExists, readJsonIfPresent, readTextIfPresent } from '../../system/files.ts';
import {
  type Backup,
  checkpointVersions,
  type Manifest,
  milestonePath,
  versionFolder,
  versionPath,
  worktreePath,
} from './backup.ts';
import { preserveFile, replaceFile } from './file-copies.ts';
import { endProcessesOfRun } from './orphans.ts';
import { discardBackup, removeIfEmpty } from './ownership.ts';
import { type Fate, type Progress, planReturn, type ReturnPlan } from './plan-return.ts';
import { type RunEnding, readProgress } from './progress.ts';

/** What became of one file that the run had changed. */
export interface Return {
  path: string;
  fate: Fate;
  /** The checkpoint with the version that is not in the file. There is none for a file that the person had deleted. */
  checkpoint?: string;
}

const parallelMerges = 8;
// A file that is written to while we plan its return gets a new plan, this many times in all.
const attempts = 3;

/**
 * Gives every file back, then discards the backup. Whatever this overwrites, or cannot put back, is in a checkpoint
 * first. After an error the backup stays, and the next run carries on from there. `tell` is called before it goes.
 */
export async function restoreUnstagedWork(
  backup: Backup,
  ending: RunEnding,
  tell: (returns: Return[]) => void,
): Promise<void> {
  const manifest = readJsonIfPresent<Manifest>(milestonePath(backup, 'manifest.json'));
  if (manifest) {
    const returns = await returnFiles(backup, manifest, ending).catch((error) => {
      debugError('restoring unstaged work', error);
      const originals = versionFolder(backup, 'original');
      throw new Error(`could not restore unstaged work (${describeError(error)}). It is safe in ${originals}`);
    });
    if (isDebugging())
      debug(`backup: the run ${ending.how === 'interrupted' ? 'was interrupted' : ending.how}; ${countFates(returns)}`);
    tell(returns);
  }
  const pinned = readTextIfPresent(milestonePath(backup, 'checkpoint'));
  if (pinned) backup.checkpoints.release(pinned);
  discardBackup(backup);
}

async function returnFiles(backup: Backup, manifest: Manifest, ending: RunEnding): Promise<Return[]> {
  const progress = readProgress(backup, manifest, ending);
  // End any fixer that outlived its run, or it would write the staged content over the restored file.
  if (progress.fixersWereCut || ending.how !== 'ended') await endProcessesOfRun(manifest.runId);
  const hidden = new Set(manifest.hidden.filter((path) => pathExists(versionPath(backup, 'staged', path))));
  let pending = [...hidden, ...(progress.fixersWereCut ? manifest.exposed : [])];
  const round: Round = { returns: [], failures: [] };
  for (let attempt = 1; attempt <= attempts && pending.length > 0; attempt++) {
    pending = applyPlans(backup, await planReturns(backup, pending, hidden, progress, round), round);
  }
  const returns = [...round.returns, ...pending.map((path): Return => ({ path, fate: 'superseded' }))];
  const named = nameOriginals(backup, returns);
  if (round.failures.length > 0) throw round.failures[0];
  for (const directory of manifest.createdDirectories) removeIfEmpty(join(backup.root, directory));
  return named.filter(({ fate }) => fate !== 'unchanged');
}

/** The outcomes so far. A file's failure is only collected here, so that the others still come back. */
interface Round {
  returns: Return[];
  failures: unknown[];
}

async function planReturns(
  backup: Backup,
  paths: readonly string[],
  hidden: ReadonlySet<string>,
  progress: Progress,
  { failures }: Round,
): Promise<ReturnPlan[]> {
  const [queue, plans] = [paths.values(), [] as ReturnPlan[]];
  const planQueued = async (): Promise<void> => {
    for (const path of queue) {
      await planReturn(backup, { path, isHidden: hidden.has(path) }, progress).then(
        (plan) => plans.push(plan),
        (error) => failures.push(error),
      );
    }
  };
  await Promise.all(Array.from({ length: parallelMerges }, planQueued));
  return plans;
}

/** Returns the paths that were written to since their plan was made, and so were left alone. */
function applyPlans(backup: Backup, plans: readonly ReturnPlan[], { returns, failures }: Round): string[] {
  const paths = plans.filter(({ savesPresent }) => savesPresent).map(({ path }) => path);
  let replaced: string | undefined;
  const stale: string[] = [];
  // Those that need no checkpoint go first, so that a full disk cannot hold them up.
  for (const plan of plans.toSorted((one, other) => Number(!!one.savesPresent) - Number(!!other.savesPresent))) {
    const { path, fate, savesPresent } = plan;
    const reason = "written during a commit's hooks";
    if (savesPresent) replaced ??= checkpointVersions(backup, { version: 'worktree', paths, reason, keeping: 'whole' });
    try {
      const checkpoint = savesPresent && pathExists(worktreePath(backup, path)) ? replaced : undefined;
      if (putBack(backup, plan)) returns.push({ path, fate, checkpoint });
      else stale.push(path);
    } catch (error) {
      failures.push(error);
    }
  }
  return stale;
}

function putBack(backup: Backup, { path, put, stamp }: ReturnPlan): boolean {
  if (!put) return true;
  const file = worktreePath(backup, path);
  if (!replaceFile(versionPath(backup, put, path), file, stamp, preserveFile)) return false;
  // Touch it. With its old time, a build tool that a hook ran on the staged content would take its results for current.
  if (pathExists(file)) lutimesSync(file, new Date(), new Date());
  rmSync(versionPath(backup, 'staged', path), { force: true });
  return true;
}

/**
 * Checkpoints the originals that did not go back as they were, and names that checkpoint in their returns. It stays
 * pinned, as the only copy of that work. One that was merged after a crash counts too, since nobody saw the edits since.
 */
function nameOriginals(backup: Backup, returns: readonly Return[]): Return[] {
  const isSetAside = ({ fate }: Return): boolean => fate === 'superseded' || fate === 'elsewhere' || fate === 'merged';
  const paths = returns.filter(isSetAside).map(({ path }) => path);
  const reason = 'unstaged work that a commit could not put back';
  const id = checkpointVersions(backup, { version: 'original', paths, reason, keeping: 'pinned' });
  return returns.map((each) => {
    if (!isSetAside(each)) return each;
    return { ...each, checkpoint: pathExists(versionPath(backup, 'original', each.path)) ? id : undefined };
  });
}

/** Such as `2 restored, 1 fix-conflicts`. */
function countFates(returns: readonly Return[]): string {
  const counts = [...Map.groupBy(returns, ({ fate }) => fate)].map(([fate, { length }]) => `${length} ${fate}`);
  return counts.join(', ') || 'no file needed restoring';
}
