import { join } from 'node:path';
import { pathExists, statIfPresent } from '../../system/files.ts';
import { readStagedChanges } from '../changes/staged-changes.ts';
import {
  type Backup,
  exportIndexed,
  hasMilestone,
  type Manifest,
  type Milestone,
  milestonePath,
  versionPath,
} from './backup.ts';
import { isSameFile } from './file-copies.ts';
import type { Progress } from './plan-return.ts';

export interface RunEnding {
  how: 'ended' | 'interrupted' | 'crashed';
  /** The files that an editor saved whole while the fixers ran. */
  saved?: ReadonlySet<string>;
}

/** Reads from the backup how far its run came. */
export function readProgress(backup: Backup, { hidden }: Manifest, { how, saved = new Set() }: RunEnding): Progress {
  const reached = (milestone: Milestone): boolean => hasMilestone(backup, milestone);
  const crashed = how === 'crashed';
  let belonging: Promise<string[]> | undefined;
  return {
    crashed,
    fixersEnded: reached('fixers-ended'),
    restaged: reached('restaged'),
    fixersWereCut: reached('fixers-started') && !reached('fixers-ended'),
    endedAt: crashed ? (statIfPresent(milestonePath(backup, 'run-ended'))?.ctimeMs ?? 0) : Infinity,
    saved,
    async belongs(path) {
      belonging ??= crashed ? listUnmovedInIndex(backup, hidden) : listStillStaged(backup);
      return (await belonging).includes(path);
    },
  };
}

/** At the end of a run, anything staged counts: a check may have staged an edit of its own. */
async function listStillStaged({ root }: Backup): Promise<string[]> {
  return (await readStagedChanges(root)).files;
}

/** After a crash, anything may have happened since. So the index must still have the very content that the run staged. */
async function listUnmovedInIndex(backup: Backup, hidden: readonly string[]): Promise<string[]> {
  // Name the real index, since we may be in the hook of a commit that has a temporary one.
  exportIndexed(backup, hidden, { ...process.env, GIT_INDEX_FILE: join(backup.gitDirectory, 'index') });
  return hidden.filter((path) => {
    const indexed = versionPath(backup, 'indexed', path);
    const versions = [versionPath(backup, 'staged', path), versionPath(backup, 'fixed', path)];
    return pathExists(indexed) && versions.some((version) => isSameFile(indexed, version));
  });
}
