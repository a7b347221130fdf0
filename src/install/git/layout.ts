import { dirname, join } from 'node:path';
import { keptFolder } from '../../git/repository/shared-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import { listDirectory, resolveRealPath } from '../../system/files.ts';
import { usesLefthook } from './choose-shims.ts';
import { type HookFiles, openHookFiles } from './hook-files.ts';
import { type HooksPathSettings, ownHooksFolder, readHooksPath } from './hooks-path.ts';
import type { HooksDirectory } from './slots.ts';

/** The two hooks directories of a clone, of which one holds the shims, with the steps and notes planned so far. */
export interface Layout {
  workspace: Workspace;
  settings: HooksPathSettings;
  files: HookFiles;
  /** `.git/hooks`. */
  standard: HooksDirectory;
  /** `.git/agenthooks/hooks`, for a clone in which someone has set core.hooksPath. */
  ours: HooksDirectory;
  notes: string[];
}

/** What wiring or unwiring a layout found. The steps are in the layout's `files`. */
export interface Arrangement {
  /** The path under which the steps are listed for the person. */
  hooksPath: string;
  problems: string[];
  /** The hooks that the config uses, and for which git would not have run our shim. */
  unwired: string[];
  /** The shims go from git's own directory to ours, or back. */
  movesShims?: boolean;
  /** The wiring holds for as long as these paths stay as they are. */
  watched: string[];
}

export const ownFolder = dirname(ownHooksFolder);

export function openLayout(workspace: Workspace): Layout {
  const files = openHookFiles();
  const notes: string[] = [];
  const settings = readHooksPath(workspace);
  const expectsLefthook = usesLefthook(workspace);
  const open = (folder: string): HooksDirectory => ({
    path: join(workspace.commonDirectory, folder),
    keptPath: join(workspace.commonDirectory, keptFolder, 'hooks'),
    expectsLefthook,
    files,
    notes,
  });
  return { workspace, settings, files, notes, standard: open('hooks'), ours: open(ownHooksFolder) };
}

export function removeOwnFiles({ workspace, files }: Layout, names: readonly string[]): void {
  for (const path of names.map((name) => join(workspace.commonDirectory, name)))
    if (files.read(path)) files.remove(path);
}

export function editGitConfig({ workspace, files }: Layout, edit: (text: string) => string): void {
  const path = locateGitConfig(workspace);
  const { text = '', mode = 0o644 } = files.read(path) ?? {};
  const edited = text === '' || text.endsWith('\n') ? edit(text) : edit(`${text}\n`).slice(0, -1);
  if (edited !== text) files.write(path, edited, mode);
}

export function locateGitConfig({ commonDirectory }: Workspace): string {
  return resolveRealPath(join(commonDirectory, 'config'));
}

export function listOwnFolders({ commonDirectory }: Workspace): string[] {
  const worktrees = join(commonDirectory, 'worktrees');
  return [commonDirectory, ...listDirectory(worktrees).map((name) => join(worktrees, name))].map((each) =>
    join(each, ownFolder),
  );
}
