import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Move } from '../../../git/scratch/mirror-folder.ts';
import { readRegularFile } from '../../../system/files.ts';
import { homeDirectory } from '../../../system/paths.ts';
import { type MovedVariables, moveVariables } from './move-variables.ts';
import siteCustomize from './sitecustomize.py?raw';

/** The environment for hooks in a scratch checkout, in which nothing leads to the worktree's code or build output. */
export function createScratchEnvironment(
  outer: NodeJS.ProcessEnv,
  move: Move,
  ignored: readonly string[],
): MovedVariables {
  const { env, copies } = moveVariables(outer, move, ignored);
  const own = {
    PYTHONPATH: [writePythonRedirect(move), env.PYTHONPATH].filter(Boolean).join(delimiter),
    ...(sharesCargoOutput(outer) && { CARGO_TARGET_DIR: join(move.to, 'target') }),
    // Python trusts a compiled file by its source's size and second, which two commits of one push can share.
    PYTHONDONTWRITEBYTECODE: '1',
  };
  return { env: { ...env, ...own }, copies };
}

/** Gives a folder for PYTHONPATH that has any Python load the project from the checkout. We cannot know which will run. */
function writePythonRedirect({ from, to }: Move): string {
  const folder = join(to, '.git', 'python');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'sitecustomize.py'), `${siteCustomize}redirect(*${JSON.stringify([from, to])})\n`);
  return folder;
}

/** Whether Cargo is set to build every project in one place. */
function sharesCargoOutput({ CARGO_TARGET_DIR, CARGO_BUILD_TARGET_DIR, CARGO_HOME }: NodeJS.ProcessEnv): boolean {
  const settings = readRegularFile(join(CARGO_HOME || join(homeDirectory(), '.cargo'), 'config.toml')) ?? '';
  return isAbsolute(CARGO_TARGET_DIR ?? CARGO_BUILD_TARGET_DIR ?? '') || /^[^#\n]*\btarget-dir\s*=/m.test(settings);
}
