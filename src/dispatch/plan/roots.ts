import { accessSync, constants, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findWorktree, type Workspace } from '../../git/workspace.ts';
import { describeError } from '../../system/errors.ts';
import { resolveRealPath } from '../../system/files.ts';
import { isInside, statePath } from '../../system/paths.ts';
import type { DispatchRequest } from '../types.ts';

/** Where the agent may write outside its directory. `ownRoots` are the ones that we make. */
export function planRoots(
  { readOnly, dryRun }: DispatchRequest,
  workspace: Workspace,
  ownRoots: readonly string[],
): { roots: string[]; warnings: string[] } {
  const roots = new Set(ownRoots.map(resolveRealPath));
  const warnings: string[] = [];
  if (readOnly) checkApartFromProject(roots, workspace.root);
  for (const root of readOnly ? [] : listGitDirectories(workspace)) {
    checkHoldsNoState(root);
    try {
      if (dryRun) accessSync(root, constants.W_OK);
      else proveWritable(root);
      roots.add(root);
    } catch (error) {
      warnings.push(`the agent cannot commit, because ${root} is not writable: ${describeError(error)}`);
    }
  }
  return { roots: [...roots], warnings };
}

export function listGitDirectories({ gitDirectory, commonDirectory }: Workspace): string[] {
  return gitDirectory ? [...new Set([gitDirectory, commonDirectory])] : [];
}

/**
 * Throws unless a file can really be written there. Permission bits do not tell of a full disk, a quota or a sandbox.
 */
export function proveWritable(directory: string): void {
  const probe = join(directory, `.agenthooks-probe-${process.pid}`);
  try {
    writeFileSync(probe, 'x', { mode: 0o600 });
  } finally {
    rmSync(probe, { force: true });
  }
}

/** Throws if our state directory is inside a directory that the agent would get. */
export function checkHoldsNoState(directory: string): void {
  const state = resolveRealPath(statePath());
  if (!isInside(directory, state)) return;
  throw new Error(`the agent would get ${directory}, which holds our state. Move ${state} with AGENTHOOKS_HOME.`);
}

function checkApartFromProject(roots: Iterable<string>, directory: string): void {
  const worktree = findWorktree(directory);
  const guarded = [directory, ...(worktree ? [worktree.root, worktree.mainRoot, ...listGitDirectories(worktree)] : [])];
  for (const root of roots) {
    const overlap = guarded.find((path) => isInside(path, root) || isInside(root, path));
    if (overlap === undefined) continue;
    throw new Error(
      `a read-only run cannot have the writable root ${root}, which overlaps ${overlap}. Choose another directory, or move AGENTHOOKS_HOME out of it.`,
    );
  }
}
