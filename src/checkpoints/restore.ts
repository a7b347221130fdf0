import type { Stats } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Workspace } from '../git/workspace.ts';
import type { Store } from '../store/store.ts';
import { describeError } from '../system/errors.ts';
import { resolveRealPath } from '../system/files.ts';
import { displayPath } from '../system/paths.ts';
import type { LeftOutFile, SavedFile } from './checkpoint.ts';
import { type Checkpoint, withCheckpoint } from './find.ts';
import { saveCheckpoint } from './save.ts';
import { findHome, selectFiles } from './select-files.ts';
import { inspectTarget, matchesTarget, writeTarget } from './target-files.ts';

export interface RestoreRequest {
  id: string;
  /** As typed. None means all. */
  paths: readonly string[];
  /** Another directory than the worktree. */
  to?: string;
  /** Where a file has both versions, write the staged one. */
  staged?: boolean;
}

export interface FailedFile {
  path: string;
  why: string;
}

interface Restoration {
  directory: string;
  restored: string[];
  unchanged: string[];
  failed: FailedFile[];
  /** What the checkpoint never held. Empty when paths were asked for. */
  leftOut: LeftOutFile[];
  /** The checkpoint of what was overwritten. */
  undo?: string;
}

/** The files to write, each with what is in its place now. */
type Writes = Map<string, Stats | undefined>;

/** Writes a checkpoint's files, once whatever they overwrite is in a checkpoint too. One that fails stops no other. */
export function restoreCheckpoint(workspace: Workspace, request: RestoreRequest): Restoration {
  const { restoration, writes } = withCheckpoint(workspace, request.id, (checkpoint, store) => {
    const directory = chooseDirectory(checkpoint, workspace, request);
    const leftOut = request.paths.length > 0 ? [] : checkpoint.leftOut;
    const restoration: Restoration = { directory, restored: [], unchanged: [], failed: [], leftOut };
    const files = selectFiles(checkpoint, findHome(checkpoint, workspace), request.paths);
    return { restoration, writes: planWrites(store, chooseVersions(files, request), restoration) };
  });
  const { directory } = restoration;
  restoration.undo = saveOverwritten({ ...workspace, root: directory }, writes, request.id);
  withCheckpoint(workspace, request.id, ({ files }, store) => {
    for (const file of chooseVersions(files, request).filter(({ path }) => writes.has(path))) {
      noteFailure(restoration.failed, file, () => {
        writeTarget(store, file, directory, writes.get(file.path));
        restoration.restored.push(file.path);
      });
    }
  });
  return restoration;
}

export function noteFailure(failed: FailedFile[], { path }: SavedFile, work: () => void): void {
  try {
    work();
  } catch (error) {
    failed.push({ path, why: describeError(error) });
  }
}

/** Only the person chooses where to write, by where they are or with `to`. The checkpoint never does. */
function chooseDirectory(checkpoint: Checkpoint, workspace: Workspace, { to }: RestoreRequest): string {
  if (to !== undefined) return resolveRealPath(resolve(to));
  if (findHome(checkpoint, workspace) === workspace.root) return workspace.root;
  throw new Error(
    `checkpoint ${checkpoint.id} was taken in ${displayPath(checkpoint.root)}. Restore it from there, or say where with --to <dir>.`,
  );
}

/** One version of each path: the one asked for, or the only one. */
function chooseVersions(files: readonly SavedFile[], { staged = false }: RestoreRequest): SavedFile[] {
  const chosen = new Map<string, SavedFile>();
  for (const file of files)
    if (!chosen.has(file.path) || (file.version === 'staged') === staged) chosen.set(file.path, file);
  return [...chosen.values()];
}

function planWrites(store: Store, files: readonly SavedFile[], { directory, unchanged, failed }: Restoration): Writes {
  const writes: Writes = new Map();
  for (const file of files) {
    noteFailure(failed, file, () => {
      const stats = inspectTarget(directory, file.path);
      if (matchesTarget(store, file, directory, stats)) unchanged.push(file.path);
      else writes.set(file.path, stats);
    });
  }
  return writes;
}

function saveOverwritten(target: Workspace, writes: Writes, id: string): string | undefined {
  const files = [...writes].flatMap(([path, stats]) => (stats ? { path, source: join(target.root, path) } : []));
  try {
    const reason = `overwritten by the restore of ${id}`;
    return saveCheckpoint(target, { reason, files, keeping: 'whole', isDurable: true, sparing: id })?.id;
  } catch (error) {
    throw new Error(`${describeError(error)} So nothing was overwritten. To restore elsewhere, add --to <dir>.`);
  }
}
