// Tells in which of a clone's checkouts an agent would miss our entries, for lack of the committed file.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import type { Layers } from '../../config/config.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import { tryGit } from '../../git/run-git.ts';
import { type Workspace, workspaceAt } from '../../git/workspace.ts';
import { launcherExpression } from '../../providers/shared/entry-command.ts';
import { providers } from '../../providers/table.ts';
import { debug } from '../../system/debug.ts';
import { readFileIfPresent, resolveRealPath } from '../../system/files.ts';
import { homeDirectory } from '../../system/paths.ts';

/** A worktree, with the config that it has on disk. */
export interface Checkout {
  workspace: Workspace;
  layers: Layers;
}

/** The clone's other worktrees, each with the config that it has on disk. */
export function listOtherCheckouts({ root, gitDirectory, commonDirectory }: Workspace): Checkout[] {
  if (!gitDirectory || !existsSync(join(commonDirectory, 'worktrees'))) return [];
  return tryGit(['worktree', 'list', '--porcelain'], { cwd: root })
    .stdout.toString()
    .split('\n')
    .filter((line) => line.startsWith('worktree '))
    .map((line) => workspaceAt(resolveRealPath(line.slice('worktree '.length))))
    .filter((other) => other.root !== root && other.gitDirectory && other.commonDirectory === commonDirectory)
    .map((workspace) => ({ workspace, layers: readLayers(workspace) }));
}

/** Whether the file has our entries in every worktree, and would have them in a new one. */
export function isInEveryCheckout(name: string, { root }: Workspace, others: readonly Checkout[]): boolean {
  const committed = tryGit(['cat-file', 'blob', `HEAD:${name}`], { cwd: root }).stdout;
  const copies = others.map(({ workspace }) => readFileIfPresent(join(workspace.root, name)));
  return [committed, ...copies].every((bytes) => bytes?.includes(launcherExpression));
}

/** Whether the clone has a main checkout in which this file is one person's, and not tracked. */
export function isLocalInMainCheckout(name: string, { mainRoot }: Workspace): boolean {
  const { gitDirectory, commonDirectory } = workspaceAt(mainRoot);
  return gitDirectory === commonDirectory && tryGit(['ls-files', '--', name], { cwd: mainRoot }).stdout.length === 0;
}

/**
 * Whether the person owns the main checkout, and it is not their home. Only then does an agent look for its local file.
 */
export function isOwnCheckout({ mainRoot }: Workspace): boolean {
  const isOwned = (path: string): boolean => statSync(path).uid === process.getuid?.();
  return mainRoot !== resolveRealPath(homeDirectory()) && [mainRoot, join(mainRoot, '.git')].every(isOwned);
}

/**
 * A worktree's config, or none if it is broken. One that someone is still editing must not stop an install elsewhere.
 */
function readLayers(workspace: Workspace): Layers {
  try {
    return readConfig(workspace, providers, builtins).layers;
  } catch {
    // The error may quote the config, so it is left out.
    debug(`the config of the worktree ${workspace.root} is not usable, so it adds no entries`);
    return {};
  }
}
