import { isInstalled } from '../../config/approvals.ts';
import { findConfigPaths } from '../../config/config-files.ts';
import { enclosingWorkspaces, findWorktree, type Workspace, workspaceAt } from '../../git/workspace.ts';

/** The worktree that a typed command is about; outside git, the nearest folder with a config, else this one. */
export function findCurrentWorkspace(): Workspace {
  const hasHooks = (workspace: Workspace): boolean =>
    findConfigPaths('repository', workspace.root).length > 0 || isInstalled(workspace);
  return findWorktree('.') ?? enclosingWorkspaces('.').find(hasHooks) ?? workspaceAt(process.cwd());
}
