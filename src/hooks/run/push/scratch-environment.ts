import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { readRegularFile } from '../../../system/files.ts';
import { homeDirectory, isInside } from '../../../system/paths.ts';
import { listOwnSources } from '../tools/borrow-tools.ts';

// These say where the person's own things are, even when that is in the worktree.
const keptVariables = /^(HOME$|TMPDIR$|XDG_|AGENTHOOKS_)/;

/** The environment for hooks in a scratch checkout, in which nothing leads to the worktree's code or build output. */
export function createScratchEnvironment(env: NodeJS.ProcessEnv, worktree: string, root: string): NodeJS.ProcessEnv {
  const move = (path: string): string => {
    const moved = isAbsolute(path) && isInside(worktree, path) && join(root, relative(worktree, path));
    return moved && existsSync(moved) ? moved : path;
  };
  const moved = Object.entries(env).map(([name, value]) => [
    name,
    keptVariables.test(name) ? value : value?.split(delimiter).map(move).join(delimiter),
  ]);
  const result: NodeJS.ProcessEnv = Object.fromEntries(moved);
  // An active environment that the checkout has no mirror of.
  const sources = [env.VIRTUAL_ENV, env.CONDA_PREFIX].flatMap((path) =>
    path && move(path) === path ? listOwnSources(path, worktree, root) : [],
  );
  return {
    ...result,
    ...(sources.length > 0 && { PYTHONPATH: [...sources, result.PYTHONPATH].filter(Boolean).join(delimiter) }),
    ...(sharesCargoOutput(env) && { CARGO_TARGET_DIR: join(root, 'target') }),
    // Python trusts a compiled file by its source's size and second, which two commits of one push can share.
    PYTHONDONTWRITEBYTECODE: '1',
  };
}

/** Whether Cargo is set to build every project in one place. */
function sharesCargoOutput({ CARGO_TARGET_DIR, CARGO_BUILD_TARGET_DIR, CARGO_HOME }: NodeJS.ProcessEnv): boolean {
  const settings = readRegularFile(join(CARGO_HOME || join(homeDirectory(), '.cargo'), 'config.toml')) ?? '';
  return isAbsolute(CARGO_TARGET_DIR ?? CARGO_BUILD_TARGET_DIR ?? '') || /^[^#\n]*\btarget-dir\s*=/m.test(settings);
}
