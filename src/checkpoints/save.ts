import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { makeSharedDirectory } from '../git/repository/shared-files.ts';
import type { Workspace } from '../git/workspace.ts';
import type { Store } from '../store/store.ts';
import { debug, debugError } from '../system/debug.ts';
import { pluralize } from '../system/text.ts';
import { describeProblem, mainArchive, shelfOf, writeArchive, writeOrRenew } from './archive.ts';
import { identifyClone, insertCheckpoint, type LeftOutFile } from './checkpoint.ts';
import { checksumOf } from './chunks.ts';
import { copyFiles, type FileToSave, SourceError } from './copy-files.ts';
import { enforceLimits } from './prune.ts';

interface SaveRequest {
  reason: string;
  /** The most valuable first, in case not all fit. A path can be here once for each version. */
  files: readonly FileToSave[];
  /**
   * - `limited`: the size limits apply, and what is left out is named.
   * - `whole`: nothing is left out, and a file that is missing or unreadable fails the save.
   * - `pinned`: whole, and exempt from every limit until `releaseCheckpoint`.
   */
  keeping: 'limited' | 'whole' | 'pinned';
  /** It is on the disk when the call returns. */
  isDurable?: boolean;
  /** The id of another checkpoint that must not be evicted to make room for this one. */
  sparing?: string;
}

export interface SavedCheckpoint {
  id: string;
  leftOut: LeftOutFile[];
}

/** Saves the files in the state directory, or else on the clone's shelf. Throws if neither can take them. */
export function saveCheckpoint(workspace: Workspace, request: SaveRequest): SavedCheckpoint | undefined {
  if (request.files.length === 0) return undefined;
  refuseRepeatedFiles(request.files);
  const main = mainArchive();
  const problems: string[] = [];
  for (const archive of workspace.gitDirectory ? [main, shelfOf(workspace)] : [main]) {
    try {
      if (archive !== main) makeSharedDirectory(dirname(archive.path));
      const saved = writeOrRenew(archive, (store) => addOrReuse(store, workspace, request), request.isDurable);
      debug(`checkpoint ${saved.id}: ${pluralize(request.files.length, 'file')}, in ${archive.path}`);
      enforceLimits(archive, identifyClone(workspace), [saved.id, request.sparing ?? saved.id]);
      return saved;
    } catch (error) {
      if (error instanceof SourceError) throw error;
      debugError('saving a checkpoint', error);
      problems.push(describeProblem(archive, error));
    }
  }
  throw new Error(`cannot save a checkpoint. ${problems.join('; ')}.`);
}

/** Lets a pinned checkpoint age from now on. It can be repeated, and never throws: one that stays pinned loses nothing. */
export function releaseCheckpoint(workspace: Workspace, id: string): void {
  const unpin = (store: Store): number =>
    store.run('UPDATE checkpoints SET pinned = 0, usedAt = ? WHERE id = ? AND pinned', Date.now(), id);
  // The shelf is first, so that a checkpoint which is being taken over is met in one place or the other.
  for (const archive of [shelfOf(workspace), mainArchive()]) {
    try {
      if (existsSync(archive.path)) writeArchive(archive, unpin);
    } catch (error) {
      debugError('releasing a checkpoint', error);
    }
  }
}

/**
 * Adds the checkpoint, or renews one with the same worktree, reason and files. Two saves never share a pin, so the
 * release of one cannot expose the other.
 */
function addOrReuse(store: Store, workspace: Workspace, { reason, files, keeping }: SaveRequest): SavedCheckpoint {
  const manifest = copyFiles(store, files, keeping === 'limited');
  const text = JSON.stringify(manifest);
  const [now, pinned, { root }] = [Date.now(), Number(keeping === 'pinned'), workspace];
  const like = store.get<{ id: string }>(
    'SELECT id FROM checkpoints WHERE checksum = ? AND root = ? AND reason = ? AND manifest = ? AND NOT (pinned AND ?)',
    ...[checksumOf(text), root, reason, text, pinned],
  );
  const id = like?.id ?? createId();
  if (like)
    store.run('UPDATE checkpoints SET at = ?1, usedAt = ?1, pinned = max(pinned, ?2) WHERE id = ?3', now, pinned, id);
  else
    insertCheckpoint(store, { id, at: now, usedAt: now, pinned, root, reason, ...identifyClone(workspace) }, manifest);
  return { id, leftOut: manifest.leftOut };
}

/** Random, so that an id which was given out on a shelf is free in the main archive too. */
function createId(): string {
  return Math.floor(Math.random() * 16 ** 10)
    .toString(16)
    .padStart(10, '0');
}

/** Throws if one version of a path is given twice, since a restore could reach only one of the copies. */
function refuseRepeatedFiles(files: readonly FileToSave[]): void {
  const seen = new Set<string>();
  for (const { path, version = '' } of files) {
    if (seen.has(`${version}/${path}`)) throw new Error(`a checkpoint cannot hold ${path} twice.`);
    seen.add(`${version}/${path}`);
  }
}
