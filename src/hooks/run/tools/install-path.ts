// A git client or an editor that was started from the desktop has none of the shell's PATH, so `install` records it.
import { delimiter, isAbsolute, join } from 'node:path';
import { approvalDirectory } from '../../../config/approvals.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { readTextIfPresent } from '../../../system/files.ts';

/** Holds a value of PATH. A relative entry is a directory that each worktree has its own of. */
export function installPathFile(workspace: Workspace | undefined): string {
  return join(approvalDirectory(workspace), 'search-path');
}

/** What `install` recorded in this clone. Without a workspace, what `install --user` did. */
export function readInstallPath(workspace: Workspace | undefined): string[] {
  return readTextIfPresent(installPathFile(workspace))?.split(delimiter).filter(Boolean) ?? [];
}

/** `env` with the recorded directories after its own. None of them belongs to the repository. */
export function addInstallPath(env: NodeJS.ProcessEnv, workspace: Workspace): NodeJS.ProcessEnv & { PATH: string } {
  const recorded = [workspace, undefined].flatMap(readInstallPath).filter(isAbsolute);
  const own = (env.PATH ?? '/usr/bin:/bin').split(delimiter);
  return { ...env, PATH: [...new Set([...own, ...recorded])].join(delimiter) };
}
