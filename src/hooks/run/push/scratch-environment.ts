import { isAbsolute, join } from 'node:path';
import type { Move } from '../../../git/scratch/mirror-folder.ts';
import { readRegularFile } from '../../../system/files.ts';
import { homeDirectory } from '../../../system/paths.ts';
import { redirectEditableInstalls } from '../tools/editable-installs.ts';
import { type MovedVariables, moveVariables } from './move-variables.ts';

/** The environment for hooks in a scratch checkout, in which nothing leads to the worktree's code or build output. */
export function createScratchEnvironment(
  outer: NodeJS.ProcessEnv,
  move: Move,
  ignored: readonly string[],
): MovedVariables {
  const { env, copies } = moveVariables(outer, move, ignored);
  const own = {
    PYTHONPATH: redirectEditableInstalls(join(move.to, '.git', 'python'), move, env),
    ...(sharesCargoOutput(outer) && { CARGO_TARGET_DIR: join(move.to, 'target') }),
    // Python trusts a compiled file by its source's size and second, which two commits of one push can share.
    PYTHONDONTWRITEBYTECODE: '1',
  };
  return { env: { ...env, ...own }, copies };
}

/** Whether Cargo is set to build every project in one place. */
function sharesCargoOutput({ CARGO_TARGET_DIR, CARGO_BUILD_TARGET_DIR, CARGO_HOME }: NodeJS.ProcessEnv): boolean {
  const settings = readRegularFile(join(CARGO_HOME || join(homeDirectory(), '.cargo'), 'config.toml')) ?? '';
  return isAbsolute(CARGO_TARGET_DIR ?? CARGO_BUILD_TARGET_DIR ?? '') || /^[^#\n]*\btarget-dir\s*=/m.test(settings);
}
