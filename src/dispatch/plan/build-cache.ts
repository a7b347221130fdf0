import { constants, cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readBranch } from '../../git/repository/history.ts';
import { findWorktree, type Workspace } from '../../git/workspace.ts';
import type { Environment } from '../../providers/contracts/dispatch.ts';
import { debug, debugError } from '../../system/debug.ts';
import { resolveRealPath } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { isInside, makePrivateDirectory, statePath } from '../../system/paths.ts';
import type { BuildCache } from '../types.ts';

/** Chooses a Cargo target directory: one for each repository, and one for each branch in a linked worktree. */
export function planBuildCache(directory: Workspace, { CARGO_TARGET_DIR }: Environment): BuildCache | undefined {
  const caches = resolveRealPath(statePath('build-cache'));
  // A value inside our caches comes from an enclosing dispatch, not from the user.
  const isUsersChoice = CARGO_TARGET_DIR && !isInside(caches, CARGO_TARGET_DIR);
  if (isUsersChoice || !existsSync(join(directory.root, 'Cargo.toml'))) return undefined;
  const { root, mainRoot, gitDirectory, commonDirectory } = findWorktree(directory.root) ?? directory;
  const repository = join(caches, nameAfter(basename(mainRoot), commonDirectory));
  const shared = join(repository, 'target');
  if (!gitDirectory || gitDirectory === commonDirectory) return { path: shared };
  const branch = readBranch(root) || gitDirectory;
  return { path: join(repository, nameAfter(branch, branch)), seed: shared };
}

/**
 * Starts a new cache as a copy-on-write clone of its seed, or else empty: a real copy would cost more than it saves.
 */
export function seedBuildCache({ path, seed }: BuildCache): void {
  if (!seed || existsSync(path) || !existsSync(seed)) return;
  const clone = join(makePrivateDirectory(dirname(path)), `.clone-${process.pid}`);
  try {
    // Keep the modification times, by which Cargo tells what is fresh.
    const mode = constants.COPYFILE_FICLONE_FORCE;
    cpSync(seed, clone, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, mode });
    renameSync(clone, path);
    debug(`dispatch: cloned the build cache ${path} from ${seed}`);
  } catch (error) {
    debugError('cloning the build cache', error);
    rmSync(clone, { recursive: true, force: true });
  }
}

function nameAfter(label: string, identity: string): string {
  return `${label.replace(/\W+/g, '-').slice(-40)}-${hashedName(identity).slice(0, 12)}`;
}
