import { existsSync, rmSync } from 'node:fs';
import type { Workspace } from '../git/workspace.ts';
import type { Store } from '../store/store.ts';
import { debug, debugError } from '../system/debug.ts';
import { mainArchive, shelfOf, writeArchive, writeOrRenew } from './archive.ts';
import {
  type CheckpointRow,
  deleteCheckpoint,
  hasWholeManifest,
  identifyClone,
  insertCheckpoint,
  readCheckpoint,
  readContent,
  readManifest,
} from './checkpoint.ts';
import { readChunk, storeChunk } from './chunks.ts';
import { enforceLimits } from './prune.ts';

/**
 * Moves the checkpoints on the clone's shelf into the state directory, with their ids and pins. It never throws: where
 * that cannot be done, they stay on the shelf. So does a damaged one, whose other files can still be read there.
 */
export function takeOverShelf(workspace: Workspace): void {
  const shelf = shelfOf(workspace);
  if (!existsSync(shelf.path)) return;
  const main = mainArchive();
  try {
    // Only here is a damaged main archive replaced. During the copy, the damage could as well be the shelf's.
    writeOrRenew(main, () => undefined);
    writeArchive(shelf, (from) => {
      const shelved = from.all<{ id: string; number: number }>('SELECT id, number FROM checkpoints ORDER BY number');
      const moved = writeArchive(main, (to) => shelved.filter(({ id }) => copyCheckpoint(from, to, id)), true);
      // Delete it under its lock, so that no save can come between the copy and this.
      if (moved.length === shelved.length) rmSync(shelf.path);
      else for (const { number } of moved) deleteCheckpoint(from, number);
      debug(`checkpoints: took over ${moved.length} of ${shelved.length} from the shelf`);
    });
    enforceLimits(main, identifyClone(workspace), []);
  } catch (error) {
    debugError('taking over the shelf', error);
  }
}

/** Copies a checkpoint between archives. False if it is damaged. */
function copyCheckpoint(from: Store, to: Store, id: string): boolean {
  const row = readCheckpoint(from, id) as CheckpointRow;
  // An earlier attempt may have been cut off after its copy, and the shelf used since.
  const sql = 'UPDATE checkpoints SET at = ?, usedAt = ?, pinned = ? WHERE id = ?';
  if (to.run(sql, row.at, row.usedAt, row.pinned, id) > 0) return true;
  if (!hasWholeManifest(row)) return false;
  const { files, leftOut } = readManifest(row);
  if (!files.every(({ chunks }) => chunks.every((number) => readChunk(from, number)))) return false;
  for (const file of files) file.chunks = Array.from(readContent(from, file), (bytes) => storeChunk(to, bytes));
  insertCheckpoint(to, row, { files, leftOut });
  return true;
}
