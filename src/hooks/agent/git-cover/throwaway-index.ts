import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '../../../git/workspace.ts';
import { unlessMissing } from '../../../system/files.ts';
import { makeScratchFolder } from '../../../system/process/scratch.ts';

/** For a git that writes that index. It would otherwise fire a hook, and leave a shared index in the repository. */
export const throwawaySettings = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.splitIndex=false'];

/**
 * Runs the work while every git that we start has a copy of the index, and writes its objects outside the repository.
 * With `head`, the text of a HEAD file, it sees that in place of the worktree's own.
 */
export async function withThrowawayIndex<Result>(
  { root, gitDirectory = '', commonDirectory = gitDirectory }: Workspace,
  head: string | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  const scratch = makeScratchFolder();
  const [index, objects] = [join(scratch, 'index'), join(scratch, 'objects')];
  const variables = {
    GIT_INDEX_FILE: index,
    GIT_OBJECT_DIRECTORY: objects,
    ...(head && { GIT_DIR: scratch, GIT_COMMON_DIR: commonDirectory, GIT_WORK_TREE: root }),
  };
  const { env } = process;
  const before = Object.keys(variables).map((name) => [name, env[name]] as const);
  try {
    mkdirSync(join(objects, 'info'), { recursive: true });
    writeFileSync(join(objects, 'info', 'alternates'), `${join(commonDirectory, 'objects')}\n`);
    if (head) writeFileSync(join(scratch, 'HEAD'), `${head}\n`);
    // Git tells by the index's own time which of its entries may be stale.
    unlessMissing(() => cpSync(join(gitDirectory, 'index'), index, { preserveTimestamps: true }));
    Object.assign(env, variables);
    return await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete env[name];
      else env[name] = value;
    }
    rmSync(scratch, { recursive: true, force: true });
  }
}
