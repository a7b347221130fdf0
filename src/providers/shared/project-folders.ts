import { enclosingWorkspaces, findWorktree } from '../../git/workspace.ts';
import { isInside } from '../../system/paths.ts';

/** The folders from which an agent may load a project's settings: its directory, and up to the worktree's root. */
export function listProjectFolders(directory: string): string[] {
  const top = findWorktree(directory)?.root ?? directory;
  return [...enclosingWorkspaces(directory)].map(({ root }) => root).filter((folder) => isInside(top, folder));
}
