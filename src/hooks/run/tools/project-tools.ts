// Where a hook finds the project's tools. A new linked worktree has none installed, so it borrows the main checkout's.
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { ConfiguredHook } from '../../../config/config.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { addInstallPath, readInstallPath } from './install-path.ts';

export const packageBin = 'node_modules/.bin';
export const virtualEnvironments = ['.venv', 'venv'];

/** Names the main checkout to a hook that borrows from it. */
export const lenderVariable = 'AGENTHOOKS_LENDER';

/** A hook in one of its directories. */
export interface ToolSite {
  hook: ConfiguredHook;
  workspace: Workspace;
  /** Relative to the root. */
  directory: string;
}

/**
 * A hook's PATH, in order: the project's packages, for a built-in tool its Python environment, the caller's PATH, and what
 * was on PATH at `install`.
 */
export function buildSearchPath(site: ToolSite, env: NodeJS.ProcessEnv): string {
  const { hook, workspace, directory } = site;
  const { PATH } = addInstallPath(env, workspace);
  // A user's hooks run in every repository, approved or not, and must not pick up a stranger's programs.
  if (hook.layer === 'user') return PATH;
  const locate = (path: string): string[] => [
    join(workspace.root, path),
    ...(isBorrowed(site, path) ? [join(workspace.mainRoot, path)] : []),
  ];
  const recorded = readInstallPath(workspace).filter((entry) => !isAbsolute(entry));
  // A scratch checkout has no ignored folder of tools.
  const { root, standsFor } = workspace;
  const lent = standsFor
    ? recorded.filter((path) => !existsSync(join(root, path))).map((path) => join(standsFor, path))
    : [];
  const bins = [packageBin, ...(hook.builtinTool ? virtualEnvironments.map((name) => `${name}/bin`) : [])];
  return [...listUpwards(directory, bins).flatMap(locate), PATH, ...recorded.flatMap(locate), ...lent].join(delimiter);
}

/** The folders of dependencies that serve from the main checkout, relative to the root. */
export function listBorrowed(site: ToolSite): string[] {
  return listUpwards(site.directory, [packageBin, ...virtualEnvironments]).filter((path) => isBorrowed(site, path));
}

export function isBorrowed({ hook, workspace: { root, mainRoot } }: ToolSite, path: string): boolean {
  return (
    root !== mainRoot && hook.layer !== 'user' && !existsSync(join(root, path)) && existsSync(join(mainRoot, path))
  );
}

/** These names in a directory and in each one above it, up to the root. */
export function listUpwards(directory: string, names: readonly string[]): string[] {
  const own = names.map((name) => join(directory, name));
  return dirname(directory) === directory ? own : [...own, ...listUpwards(dirname(directory), names)];
}
