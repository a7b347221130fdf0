import { existsSync, rmSync } from 'node:fs';
import type { Workspace } from '../git/workspace.ts';
import type { Store } from '../store/store.ts';
import { debug, debugError } from '../system/debug.ts';
import { mainArchive, shelfOf, writeArchive, writeOrRenew } from './archive.ts';
import {
  type CheckpointRow,
  identifyClone,
  insertCheckpoint,
  readCheckpoint,
  readContent,
  readManifest,
} from './checkpoint.ts';
import { storeChunk } from './chunks.ts';
import { enforceLimits } from './prune.ts';

/**
 * Moves the checkpoints on the clone's shelf into the state directory, with their ids and pins. It never throws: where
 * that cannot be done, they stay on the shelf.
 */
export function takeOverShelf(workspace: Workspace): void {
  const shelf = shelfOf(workspace);
  if (!existsSync(shelf.path)) return;
  const main = mainArchive();
  try {
    // Only here is a damaged main archive replaced. During the copy, the damage could as well be the shelf's.
    writeOrRenew(main, () => undefined);
    writeArchive(shelf, (from) => {
      writeArchive(main, (to) => copyCheckpoints(from, to), true);
      // Delete it under its lock, so that no save can come between the copy and this.
      rmSync(shelf.path);
    });
    debug('checkpoints: took over the shelf');
    enforceLimits(main, identifyClone(workspace), []);
  } catch (error) {
    debugError('taking over the shelf', error);
  }
}

function copyCheckpoints(from: Store, to: Store): void {
  for (const { id } of from.all<{ id: string }>('SELECT id FROM checkpoints ORDER BY number')) {
    const row = readCheckpoint(from, id) as CheckpointRow;
    // An earlier attempt may have been cut off after its copy, and the shelf used since.
    const sql = 'UPDATE checkpoints SET at = ?1, usedAt = ?2, pinned = ?3 WHERE id = ?4';
    if (to.run(sql, row.at, row.usedAt, row.pinned, id) > 0) continue;
    const { files, leftOut } = readManifest(row);
    for (const file of files) file.chunks = Array.from(readContent(from, file), (bytes) => storeChunk(to, bytes));
    insertCheckpoint(to, row, { files, leftOut });
  }
}
