import { join, resolve } from 'node:path';
import type { Worktree } from '../workspace.ts';

/** The index that git commits from under `commit -a` and `commit <paths>`. Git drops it if the commit fails. */
export function findTemporaryIndex({ root, gitDirectory }: Worktree): string | undefined {
  const index = process.env.GIT_INDEX_FILE && resolve(root, process.env.GIT_INDEX_FILE);
  return index && index !== join(gitDirectory, 'index') ? index : undefined;
}
