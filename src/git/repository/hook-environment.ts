import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { readTextIfPresent, writeFileAtomically } from '../../system/files.ts';
import { makePrivateDirectory } from '../../system/paths.ts';
import { findTemporaryIndex } from '../changes/restage.ts';
import type { Worktree } from '../workspace.ts';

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

const wrapper = `#!/bin/sh
# Written by agenthooks. Shows the index being committed to git commands on this worktree, and to no others.
targets_this_worktree() {
  options= position=0 is_value=
  for word do
    position=$((position + 1))
    case $is_value:$word in
      yes:*) is_value= ;;
      :-C | :-c | :--git-dir | :--work-tree | :--namespace | :--config-env) is_value=yes ;;
      :init | :clone | :worktree | :submodule) return 1 ;;
      :-*) ;;
      *) break ;;
    esac
    options="$options \\"\\\${$position}\\""
  done
  [ "$(eval "\\"\\$AGENTHOOKS_GIT\\" $options rev-parse --absolute-git-dir" 2>/dev/null)" -ef "$AGENTHOOKS_GIT_DIR" ]
}
if [ -z "$GIT_INDEX_FILE" ] && [ -e "$AGENTHOOKS_INDEX_FILE" ] && targets_this_worktree "$@"; then
  export GIT_INDEX_FILE="$AGENTHOOKS_INDEX_FILE"
fi
exec "$AGENTHOOKS_GIT" "$@"
`;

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
