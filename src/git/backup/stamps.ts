import { type Backup, worktreePath } from './backup.ts';
import { changeStamp } from './file-copies.ts';

/** Each file's `changeStamp` at one moment. */
export type Stamps = Map<string, string>;

export function stampFiles(backup: Backup, paths: readonly string[]): Stamps {
  return new Map(paths.map((path) => [path, changeStamp(worktreePath(backup, path))]));
}

export function listWrittenSince(backup: Backup, stamps: Stamps): string[] {
  return [...stamps.keys()].filter((path) => changeStamp(worktreePath(backup, path)) !== stamps.get(path));
}
