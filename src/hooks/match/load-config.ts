import { join } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import { approvalDirectory } from '../../config/approvals.ts';
import type { LayerName } from '../../config/config.ts';
import { type ConfigLocation, configDirectories, configNames, findConfigPaths } from '../../config/config-files.ts';
import { type ConfigInForce, resolveConfigInForce } from '../../config/config-in-force.ts';
import { areFilesUnpublished, headPredatesFiles, readHeadCommit } from '../../git/repository/history.ts';
import type { Workspace } from '../../git/workspace.ts';
import { debug, debugError, isDebugging } from '../../system/debug.ts';
import { readTextIfPresent, writePrivateFile } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';

/** The approved hooks for a workspace. Outside any, the user's alone. */
export function loadConfigInForce(workspace: Workspace | undefined): ConfigInForce {
  const location = workspace && locateConfig(workspace);
  const config = resolveConfigInForce(location, builtins, () => {
    try {
      return workspace?.gitDirectory !== undefined && predatesConfig(workspace);
    } catch (error) {
      // When git cannot tell, the guards stay.
      debugError('asking whether HEAD predates the config', error);
      return false;
    }
  });
  if (isDebugging()) traceConfig(config, location);
  return config;
}

function traceConfig({ layers, notices }: ConfigInForce, location: ConfigLocation | undefined): void {
  for (const name of ['repository', 'local', 'user'] as const) {
    const paths = configDirectories(name, location).flatMap((directory) => findConfigPaths(name, directory));
    const { use, hooks: own } = layers[name] ?? {};
    const names = Object.keys({ ...use, ...own });
    const hooks = names.map((hook) => (own?.[hook]?.skip ? `${hook} (skip)` : hook));
    debug(`config ${name}: ${paths[0] ?? 'no file'}; approved hooks: ${hooks.join(', ') || 'none'}`);
  }
  for (const notice of notices) debug(`config: ${notice}`);
}

/** Where the config is. A new linked worktree lacks one that is not committed or pushed yet, so it uses the main checkout's. */
function locateConfig(workspace: Workspace): ConfigLocation {
  const { root, mainRoot } = workspace;
  const has = (layer: LayerName, directory: string): boolean => findConfigPaths(layer, directory).length > 0;
  if (root === mainRoot || has('repository', root) || has('local', root) || !has('repository', mainRoot))
    return workspace;
  try {
    return areFilesUnpublished(mainRoot, configNames.repository) ? { ...workspace, root: mainRoot } : workspace;
  } catch (error) {
    debugError('asking whether the config is published', error);
    return workspace;
  }
}

/** Whether HEAD is from before the config was added. A yes takes a walk through history, so it is kept while HEAD stays. */
function predatesConfig(workspace: Workspace): boolean {
  const memo = join(approvalDirectory(workspace), `predates.${hashedName(workspace.root)}`);
  const head = readHeadCommit(workspace.root);
  if (readTextIfPresent(memo) === head) return true;
  if (!headPredatesFiles(workspace.root, configNames.repository)) return false;
  try {
    writePrivateFile(memo, head);
  } catch (error) {
    // Read-only state costs only the walk.
    debugError('remembering that HEAD predates the config', error);
  }
  return true;
}
