import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { readTextIfPresent, writeFileAtomically } from '../../system/files.ts';
import { makePrivateDirectory } from '../../system/paths.ts';
import { findTemporaryIndex } from '../changes/temporary-index.ts';
import type { Worktree } from '../workspace.ts';
import wrapper from './git-wrapper.sh?raw';

// `git rev-parse --local-env-vars`, without those that carry `git -c` settings, which git itself passes to submodules.
const repositoryVariables = [
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_COMMON_DIR',
  'GIT_CONFIG',
  'GIT_DIR',
  'GIT_GRAFT_FILE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_INTERNAL_SUPER_PREFIX',
  'GIT_NO_REPLACE_OBJECTS',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
  'GIT_REPLACE_REF_BASE',
  'GIT_SHALLOW_FILE',
  'GIT_WORK_TREE',
];

const wrapperPath = join('agenthooks', 'bin', 'git');

/**
 * Our environment without git's repository variables, which would turn a hook's `git init` or `git add` in any other
 * directory on this repository. A temporary index can only be named by one of them, so a `git` on PATH adds it back.
 */
export function createHookEnvironment(worktree: Worktree): NodeJS.ProcessEnv {
  const env = { ...process.env };
  for (const name of repositoryVariables) delete env[name];
  const index = findTemporaryIndex(worktree);
  if (!index) return env;
  const script = join(worktree.gitDirectory, wrapperPath);
  if (readTextIfPresent(script) !== wrapper) {
    makePrivateDirectory(dirname(script));
    writeFileAtomically(script, wrapper, 0o700);
  }
  const candidates = (env.PATH ?? '').split(delimiter).map((directory) => join(directory, 'git'));
  return {
    ...env,
    PATH: `${dirname(script)}${delimiter}${env.PATH}`,
    AGENTHOOKS_GIT: candidates.find((path) => !path.endsWith(wrapperPath) && existsSync(path)),
    AGENTHOOKS_GIT_DIR: worktree.gitDirectory,
    AGENTHOOKS_INDEX_FILE: index,
  };
}
