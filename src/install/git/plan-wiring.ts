// Plans the changes that make git run our hooks beside everyone else's, or that undo them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../config/config.ts';
import { removeIfEmpty } from '../../git/backup/ownership.ts';
import type { Workspace } from '../../git/workspace.ts';
import { describeError } from '../../system/errors.ts';
import type { FileChange, Plan } from '../plan.ts';
import { openHookFiles } from './hook-files.ts';
import { ownHooksFolder } from './hooks-path.ts';
import { type Arrangement, type Layout, listOwnFolders, locateGitConfig, openLayout } from './layout.ts';
import { whileLocked } from './lock.ts';
import { chainedSuffix } from './shim-script.ts';
import { unwireClone } from './unwire-clone.ts';
import { wireClone } from './wire-clone.ts';

export type WiringPlan = Plan & Omit<Arrangement, 'hooksPath'>;

/**
 * Without a config, the wiring goes. With `isMending`, the variables that `install` recorded are kept, since the caller
 * may lack those of the person's shell.
 */
export function planGitWiring(workspace: Workspace, config: Config | undefined, isMending = false): WiringPlan {
  const arrange = (layout: Layout): Arrangement =>
    config ? wireClone(layout, config, isMending) : unwireClone(layout);
  try {
    const layout = openLayout(workspace);
    const { hooksPath, ...plan } = arrange(layout);
    const { files, notes } = layout;
    // Another process may have got there first, so the steps are worked out again under the lock.
    const apply = (): void => {
      whileLocked(workspace, () => {
        const current = openLayout(workspace);
        arrange(current);
        for (const step of current.files.steps) step();
      });
      removeEmptyFolders(workspace);
    };
    const changes: FileChange[] = [];
    const action = !existsSync(hooksPath) ? 'create' : files.read(hooksPath) ? 'update' : 'remove';
    if (files.steps.length > 0) changes.push({ action, path: hooksPath, apply });
    const configPath = locateGitConfig(workspace);
    if (files.read(configPath)?.text !== openHookFiles().read(configPath)?.text)
      changes.push({ action: 'update', path: configPath, apply });
    return { ...plan, changes, notes: changes.length > 0 ? notes : [] };
  } catch (error) {
    return { changes: [], notes: [], problems: [`git's hooks: ${describeError(error)}`], unwired: [], watched: [] };
  }
}

function removeEmptyFolders(workspace: Workspace): void {
  const chained = ['hooks', ownHooksFolder].map((name) => join(workspace.commonDirectory, name + chainedSuffix));
  for (const directory of [...chained, ...listOwnFolders(workspace)]) removeIfEmpty(directory);
}
