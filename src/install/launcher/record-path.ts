import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, relative, resolve } from 'node:path';
import { findWorktree, type Workspace } from '../../git/workspace.ts';
import { installPathFile, readInstallPath } from '../../hooks/run/tools/install-path.ts';
import { resolveRealPath, writePrivateFile } from '../../system/files.ts';
import { isInside, realHomeDirectory } from '../../system/paths.ts';

// Directories that are on PATH only for one script or hook: a package manager's, and ours in the git directory. Yarn's
// global folder is not one, since people add that themselves.
const scriptDirectory = /(?<!\/global)\/node_modules\/\.bin$|\/node-gyp-bin$|\/\.git\//;

/**
 * Records the lasting part of PATH for hooks to fall back on. Earlier entries stay behind the new ones, because
 * `install` also runs from scripts and editors that have a poorer PATH.
 */
export function recordInstallPath(workspace: Workspace | undefined): void {
  const project = workspace ?? findWorktree('.');
  const current = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((entry) => resolve(entry))
    .filter((directory) => existsSync(directory) && !scriptDirectory.test(directory))
    .flatMap((directory) => (project && nameInProject(directory, project)) ?? findLastingName(directory) ?? [])
    .filter((entry) => workspace || isAbsolute(entry));
  const earlier = readInstallPath(workspace).filter((entry) => !isAbsolute(entry) || existsSync(entry));
  const entries = [...new Set([...current, ...earlier])].filter((entry) => !entry.includes(delimiter));
  writePrivateFile(installPathFile(workspace), entries.join(delimiter));
}

/**
 * The directory's own name, or its real path if that name is temporary. Other links are not followed, since Homebrew's
 * and Nix's outlast what they point to.
 */
function findLastingName(directory: string): string | undefined {
  return [directory, resolveRealPath(directory)].find((name) => !isFleeting(name));
}

/** Whether a directory is temporary. It must not be recorded: once it is gone, anyone can put programs at that path. */
function isFleeting(directory: string): boolean {
  if (directory.includes('/fnm_multishells/')) return true;
  const home = realHomeDirectory();
  const holds = (parent: string): boolean =>
    isInside(parent, directory) || isInside(resolveRealPath(parent), directory);
  return [tmpdir(), '/tmp', '/var/tmp', process.env.XDG_RUNTIME_DIR || '/run/user'].some(
    (temporary) => holds(temporary) && !(isInside(temporary, home) && holds(home)),
  );
}

/** The relative name of a directory in any worktree of this clone, such as an active `.venv/bin`. */
function nameInProject(directory: string, project: Workspace): string | undefined {
  const real = resolveRealPath(directory);
  const owner = project.gitDirectory ? findWorktree(real) : project;
  if (owner?.commonDirectory !== project.commonDirectory || !isInside(owner.root, real)) return undefined;
  // A repository of dotfiles holds the whole home, whose tools are the person's.
  return isInside(owner.root, resolveRealPath(realHomeDirectory())) ? undefined : relative(owner.root, real) || '.';
}
