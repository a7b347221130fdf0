import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shelfFile } from '../../checkpoints/archive.ts';
import { backupsFolder } from '../../git/backup/ownership.ts';
import { keptFolder } from '../../git/repository/shared-files.ts';
import { displayPath } from '../../system/paths.ts';
import { allHooks } from './choose-shims.ts';
import { ownHomePath, staysWired } from './homes.ts';
import { includedFile, ownHooksFolder, placesFolder, relativePathFile, removeInclude } from './hooks-path.ts';
import { type Arrangement, editGitConfig, type Layout, listOwnFolders, removeOwnFiles } from './layout.ts';
import { linkNeighbours } from './neighbours.ts';
import { type HooksDirectory, hasBeenWired, isLinked } from './slots.ts';
import { admitHook, setAside, unwireHook } from './wire-hook.ts';

/** Plans the steps that take all our wiring out. While another home uses the clone, only this home's file goes. */
export function unwireClone(layout: Layout): Arrangement {
  const { workspace, files, standard, ours, notes } = layout;
  const hooksPath = existsSync(ours.path) ? ours.path : standard.path;
  if (staysWired(workspace)) {
    files.remove(ownHomePath(workspace));
    notes.push(
      "Git and the agents stay wired, because this clone is also installed from another home, such as a container's. To take that out, run `agenthooks uninstall` again.",
    );
    return { hooksPath: ownHomePath(workspace), problems: [], unwired: [], watched: [] };
  }
  leaveOwnDirectory(layout, layout.settings.theirs === undefined && !isLinked(standard));
  leaveDirectory(standard);
  for (const path of listOwnFolders(workspace).flatMap((folder) =>
    files.list(folder).map((name) => join(folder, name)),
  )) {
    if (path.endsWith(backupsFolder) || path.endsWith(keptFolder) || path.includes(shelfFile))
      notes.push(`${displayPath(path)} holds copies of your work, and was left.`);
    else if (!path.endsWith('.lock')) files.remove(path);
  }
  return { hooksPath, problems: [], unwired: [], watched: [] };
}

/** Unwires every hook in one directory. */
export function leaveDirectory(directory: HooksDirectory): void {
  if (isLinked(directory)) return;
  for (const hook of allHooks.filter((each) => hasBeenWired(directory, each))) unwireHook(directory, hook);
  linkNeighbours(directory);
}

/**
 * Removes our directory and its include. Hooks that other tools put in it go to git's own if git looks there next, and
 * are otherwise set aside.
 */
export function leaveOwnDirectory(layout: Layout, usesStandard: boolean): void {
  const { files, standard, ours } = layout;
  leaveDirectory(ours);
  for (const name of files.list(ours.path).sort().reverse()) {
    const [path, hook] = [join(ours.path, name), name.replace(/\.legacy$/, '')];
    if (files.read(path)?.link !== undefined && !allHooks.includes(hook)) files.remove(path);
    else if (!usesStandard || !allHooks.includes(hook)) setAside(ours, path, 'it was installed among our own hooks');
    else admitHook(standard, hook, path);
  }
  editGitConfig(layout, removeInclude);
  removeOwnFiles(layout, [ownHooksFolder, includedFile, relativePathFile, placesFolder]);
}
