import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import type { Workspace } from '../../../git/workspace.ts';
import { readRegularFile } from '../../../system/files.ts';
import { homeDirectory, isInside } from '../../../system/paths.ts';
import { listOwnSources } from '../tools/editable-installs.ts';
import { addInstallPath } from '../tools/install-path.ts';

// These say where the person's own things are, even when that is in the worktree.
const keptVariables = /^(HOME$|TMPDIR$|XDG_|AGENTHOOKS_)/;

/** The environment for hooks in a scratch checkout, in which nothing leads to the worktree's code or build output. */
export function createScratchEnvironment(env: NodeJS.ProcessEnv, workspace: Workspace): NodeJS.ProcessEnv {
  const { root, standsFor: worktree = root } = workspace;
  const move = (path: string): string => {
    const moved = isAbsolute(path) && isInside(worktree, path) && join(root, relative(worktree, path));
    return moved && existsSync(moved) ? moved : path;
  };
  const moved = Object.entries(env).map(([name, value]) => [
    name,
    keptVariables.test(name) ? value : value?.split(delimiter).map(move).join(delimiter),
  ]);
  const result: NodeJS.ProcessEnv = Object.fromEntries(moved);
  const sources = listSitePackages(result, workspace).flatMap((folder) => listOwnSources(folder, worktree, root));
  return {
    ...result,
    ...(sources.length > 0 && { PYTHONPATH: [...sources, result.PYTHONPATH].filter(Boolean).join(delimiter) }),
    ...(sharesCargoOutput(env) && { CARGO_TARGET_DIR: join(root, 'target') }),
    // Python trusts a compiled file by its source's size and second, which two commits of one push can share.
    PYTHONDONTWRITEBYTECODE: '1',
  };
}

/** Where the Python on PATH has its packages, if the project may be installed there. Only Python itself knows. */
function listSitePackages(env: NodeJS.ProcessEnv, workspace: Workspace): string[] {
  const isPython = ['pyproject.toml', 'setup.py'].some((name) => existsSync(join(workspace.root, name)));
  if (!isPython && !env.VIRTUAL_ENV && !env.CONDA_PREFIX) return [];
  const script = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";
  const { stdout } = process.getBuiltinModule('node:child_process').spawnSync('python3', ['-I', '-B', '-c', script], {
    cwd: workspace.standsFor,
    env: addInstallPath(env, workspace),
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 10_000,
  });
  return stdout?.toString().split('\n').filter(isAbsolute) ?? [];
}

/** Whether Cargo is set to build every project in one place. */
function sharesCargoOutput({ CARGO_TARGET_DIR, CARGO_BUILD_TARGET_DIR, CARGO_HOME }: NodeJS.ProcessEnv): boolean {
  const settings = readRegularFile(join(CARGO_HOME || join(homeDirectory(), '.cargo'), 'config.toml')) ?? '';
  return isAbsolute(CARGO_TARGET_DIR ?? CARGO_BUILD_TARGET_DIR ?? '') || /^[^#\n]*\btarget-dir\s*=/m.test(settings);
}
