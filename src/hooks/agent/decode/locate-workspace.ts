import { dirname, resolve } from 'node:path';
import { isInstalled } from '../../../config/approvals.ts';
import { enclosingWorkspaces, findWorktree, type Workspace, workspaceAt } from '../../../git/workspace.ts';
import { debugError } from '../../../system/debug.ts';
import { resolveRealPath } from '../../../system/files.ts';

export interface Whereabouts {
  cwd: string;
  /** The first file that the tool names. */
  path: string | undefined;
  sessionDirectory: string;
}

/**
 * The workspace whose hooks govern an event: the first installed one around the tool's file, the agent's directory,
 * or the session's. So an agent that steps out of the repository, or into an unrelated one, keeps its guards.
 */
export function locateWorkspace({ cwd, path, sessionDirectory }: Whereabouts): Workspace {
  for (const start of new Set([path === undefined ? cwd : dirname(resolve(cwd, path)), cwd, sessionDirectory])) {
    const installed = findInstalled(start);
    if (installed) return installed;
  }
  return findWorktree(cwd) ?? workspaceAt(resolveRealPath(cwd));
}

export function findInstalled(start: string): Workspace | undefined {
  try {
    return enclosingWorkspaces(start).find(isInstalled);
  } catch (error) {
    // The model chose the path: it may be too long, unreadable or a loop of links.
    debugError('looking for an installed workspace', error);
    return undefined;
  }
}
