import { rmSync } from 'node:fs';
import type { Workspace } from '../git/workspace.ts';
import { isCorruption, isWriteRefusal } from '../store/open-database.ts';
import { type Archive, describeProblem, emptyLog, listArchives, readArchive, writeArchive } from './archive.ts';
import { deleteCheckpoint, readCheckpoint } from './checkpoint.ts';
import { missingCheckpoint } from './find.ts';

/** Deletes a checkpoint, pinned or not, and erases the contents that no other one holds. */
export function dropCheckpoint(workspace: Workspace, id: string): void {
  let isDropped = false;
  const problems: string[] = [];
  for (const archive of listArchives(workspace)) {
    let isHere = false;
    try {
      isHere = readArchive(archive, (store) => readCheckpoint(store, id)) !== undefined;
      if (!isHere) continue;
      writeArchive(archive, (store) => {
        const row = readCheckpoint(store, id);
        if (row) deleteCheckpoint(store, row.number);
      });
      emptyLog(archive);
      isDropped = true;
    } catch (error) {
      if (isHere) throw new Error(`cannot drop checkpoint ${id}. ${describeProblem(archive, error)}.`);
      problems.push(`${describeProblem(archive, error)}.`);
    }
  }
  if (!isDropped) throw missingCheckpoint(id, problems);
}

/** Deletes the checkpoints of every clone, and those on this clone's shelf. */
export function dropAllCheckpoints(workspace: Workspace): void {
  for (const archive of listArchives(workspace)) {
    try {
      if (archive.isSetAside || !tryToEmpty(archive))
        for (const suffix of ['-wal', '-shm', '']) rmSync(archive.path + suffix, { force: true });
    } catch (error) {
      throw new Error(`cannot drop the checkpoints. ${describeProblem(archive, error)}.`);
    }
  }
}

/** False for an archive that is damaged or on a full disk, which can be deleted only as a file. */
function tryToEmpty(archive: Archive): boolean {
  try {
    writeArchive(archive, (store) =>
      ['checkpoints', 'uses', 'chunks'].map((table) => store.run(`DELETE FROM ${table}`)),
    );
    emptyLog(archive);
    return true;
  } catch (error) {
    if (isCorruption(error) || isWriteRefusal(error)) return false;
    throw error;
  }
}
