// Rows of the log that wait in the git directory, because their calls could not write to the state.
import { leaveNote, listNotes, takeNotes, toLog } from '../../git/repository/deferred-notes.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Firing } from '../../store/firings.ts';
import { createOptionalStore } from '../../store/optional-store.ts';
import { recordFiring } from '../../store/record-firing.ts';
import { debugError } from '../../system/debug.ts';
import { limit } from '../../system/limits.ts';

/** A quiet call is not worth a file. Nothing here may fail the call: the git directory can be read-only too. */
export function deferFiring(workspace: Workspace, firing: Firing): void {
  try {
    if (firing.isQuiet || !workspace.gitDirectory) return;
    if (listNotes(workspace).length < limit('deferredFirings', 1000)) leaveNote(workspace, toLog, firing, firing.at);
  } catch (error) {
    debugError('leaving a note for the log', error);
  }
}

/** Moves the clone's waiting rows into the log, if that can be written. */
export async function takeOverFirings(workspace: Workspace, store = createOptionalStore()): Promise<void> {
  try {
    for (const note of takeNotes(workspace, toLog)) {
      const firing = (await import('./read-firing-note.ts')).readFiringNote(note, workspace);
      if (!firing) continue;
      store.attempt((transaction) => recordFiring(transaction, firing));
      if (!store.problem) continue;
      deferFiring(workspace, firing);
      break;
    }
  } catch (error) {
    debugError('taking notes to the log', error);
  }
}
