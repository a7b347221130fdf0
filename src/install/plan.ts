import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  createPlannedFiles,
  type PlannedFile,
  type PlannedFiles,
  type UndoNotes,
} from '../system/edit/planned-files.ts';
import { describeError } from '../system/errors.ts';
import { readJsonIfPresent, writeFileAtomically, writePrivateFile } from '../system/files.ts';
import { hashedName } from '../system/hash.ts';
import { statePath } from '../system/paths.ts';

/** One visible difference between what is and what should be. `--check` and `--dry-run` list them and apply none. */
export interface FileChange {
  action: 'create' | 'update' | 'remove';
  path: string;
  apply(): void;
}

export interface Plan {
  changes: FileChange[];
  /** For the person. */
  notes: string[];
  /** What could not be planned. The rest is still applied, and the command fails. */
  problems: string[];
}

export function mergePlans(plans: readonly Partial<Plan>[]): Plan {
  return {
    changes: plans.flatMap(({ changes = [] }) => changes),
    notes: plans.flatMap(({ notes = [] }) => notes),
    problems: plans.flatMap(({ problems = [] }) => problems),
  };
}

/** Turns in-place edits into changes. If `edit` throws, none of its edits count. */
export function planEdits(edit: (files: PlannedFiles) => string[]): Partial<Plan> {
  const files = createPlannedFiles((realPath) => readJsonIfPresent<UndoNotes>(undoPath(realPath)) ?? {});
  try {
    const notes = edit(files);
    return {
      notes,
      changes: files
        .list()
        .filter(({ before, after }) => before !== after)
        .map(toChange),
    };
  } catch (error) {
    return { problems: [describeError(error)] };
  }
}

export function actionOf({ before, after }: PlannedFile): FileChange['action'] {
  if (after === undefined) return 'remove';
  return before === undefined ? 'create' : 'update';
}

function toChange(file: PlannedFile): FileChange {
  const { path, after } = file;
  return {
    action: actionOf(file),
    path,
    apply: () => (after === undefined ? removeFile(file) : writeFile(file, after)),
  };
}

function writeFile({ realPath, before, undo, mode = 0o644 }: PlannedFile, text: string): void {
  if (Object.keys(undo).length > 0) writePrivateFile(undoPath(realPath), JSON.stringify(undo));
  for (let directory = dirname(realPath); !existsSync(directory); directory = dirname(directory)) {
    writePrivateFile(undoPath(directory), '{}');
  }
  mkdirSync(dirname(realPath), { recursive: true });
  writeFileAtomically(realPath, text, before === undefined ? mode : statSync(realPath).mode & 0o7777);
}

/** Removes a file, and the directories that we made for it once they are empty. */
function removeFile({ realPath }: PlannedFile): void {
  rmSync(realPath);
  rmSync(undoPath(realPath), { force: true });
  const isOursAndEmpty = (directory: string): boolean =>
    existsSync(undoPath(directory)) && readdirSync(directory).length === 0;
  for (let directory = dirname(realPath); isOursAndEmpty(directory); directory = dirname(directory)) {
    rmdirSync(directory);
    rmSync(undoPath(directory));
  }
}

/** Where we note how to undo our edits to a file. For a directory, the note's presence says that we made it. */
function undoPath(realPath: string): string {
  return statePath('undo', `${hashedName(realPath)}.json`);
}
