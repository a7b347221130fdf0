import { decodeUtf8, readFileIfPresent, resolveRealPath } from '../files.ts';

/** What an edit must remember to be undone to the byte. It holds layout only, never a file's values. */
export type UndoNotes = Record<string, string>;

/** Turns a file's text into its new text. Undefined stands for no file, coming in and going out. */
export type TextEdit = (text: string | undefined, undo: UndoNotes) => string | undefined;

export interface PlannedFile {
  /** As first given, for messages. */
  path: string;
  /** Where the bytes are, behind any symlinks. */
  realPath: string;
  before: string | undefined;
  after: string | undefined;
  undo: UndoNotes;
  /** The permissions, if the file has to be created. */
  mode?: number;
}

/** Edits to other programs' files, held in memory until all of them have been planned. */
export interface PlannedFiles {
  /** A file's text, with the edits planned so far. */
  read(path: string): string | undefined;
  edit(path: string, change: TextEdit, mode?: number): void;
  list(): PlannedFile[];
}

export function createPlannedFiles(readUndoNotes: (realPath: string) => UndoNotes): PlannedFiles {
  const files = new Map<string, PlannedFile>();
  const open = (path: string): PlannedFile => {
    const realPath = resolveRealPath(path);
    const known = files.get(realPath);
    if (known) return known;
    const bytes = readFileIfPresent(realPath);
    const before = bytes && decodeUtf8(bytes, path);
    return { path, realPath, before, after: before, undo: readUndoNotes(realPath) };
  };
  return {
    read: (path) => open(path).after,
    edit(path, change, mode) {
      const file = open(path);
      const undo = { ...file.undo };
      files.set(file.realPath, { ...file, after: change(file.after, undo), undo, mode: mode ?? file.mode });
    },
    list: () => [...files.values()],
  };
}
