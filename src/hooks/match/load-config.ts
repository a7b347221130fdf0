import { join } from 'node:path';
import { approvalDirectory } from '../../config/approvals.ts';
import type { LayerName } from '../../config/config.ts';
import { type ConfigLocation, configNames, findConfigPaths } from '../../config/config-files.ts';
import { type ConfigInForce, resolveConfigInForce } from '../../config/config-in-force.ts';
import { areFilesUnpublished, headPredatesFiles, readHeadCommit } from '../../git/repository/history.ts';
import type { Workspace } from '../../git/workspace.ts';
import { readTextIfPresent, writePrivateFile } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';

/** The approved hooks for a workspace. Outside any, the user's alone. */
export function loadConfigInForce(workspace: Workspace | undefined): ConfigInForce {
  return resolveConfigInForce(workspace && locateConfig(workspace), () => {
    try {
      return workspace?.gitDirectory !== undefined && predatesConfig(workspace);
    } catch {
      // When git cannot tell, the guards stay.
      return false;
    }
  });
}

/** A linked worktree cannot have a config that is not committed or pushed yet, so it follows the main checkout's. */
function locateConfig(workspace: Workspace): ConfigLocation {
  const { root, mainRoot } = workspace;
  const has = (layer: LayerName, directory: string): boolean => findConfigPaths(layer, directory).length > 0;
  if (root === mainRoot || has('repository', root) || has('local', root) || !has('repository', mainRoot))
    return workspace;
  try {
    return areFilesUnpublished(mainRoot, configNames.repository) ? { ...workspace, root: mainRoot } : workspace;
  } catch {
    return workspace;
  }
}

/** A yes takes a walk through all of history, so it is kept for as long as HEAD stays. */
function predatesConfig(workspace: Workspace): boolean {
  const memo = join(approvalDirectory(workspace), `predates.${hashedName(workspace.root)}`);
  const head = readHeadCommit(workspace.root);
  if (readTextIfPresent(memo) === head) return true;
  if (!headPredatesFiles(workspace.root, configNames.repository)) return false;
  try {
    writePrivateFile(memo, head);
  } catch {
    // Read-only state costs only the walk.
  }
  return true;
}
