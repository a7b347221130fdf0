// Tells what was committed in a worktree from what a checkout, pull, merge, rebase or reset brought into it.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readFileIfPresent } from '../../system/files.ts';
import type { Worktree } from '../workspace.ts';
import { changesOfCommits } from './changes.ts';

// A reflog entry of a commit made here. `rebase (continue)` counts, because someone resolved its conflicts by hand.
const commitEntry = /^\w+ (\w+) [^\t]*\t(?:commit|cherry-pick|revert|am|rebase \(continue\))[ :]/;

/** Where HEAD's reflog ends now. */
export function markReflog({ gitDirectory }: Worktree): number {
  return statSync(reflogPath(gitDirectory), { throwIfNoEntry: false })?.size ?? 0;
}

/**
 * The paths in the commits that were made here since a mark, when HEAD was `head`. Undefined if the reflog cannot tell,
 * because it is off, has been expired, or is not a file.
 */
export function listCommittedSince(
  { root, gitDirectory }: Worktree,
  mark: number,
  head: string | undefined,
): Set<string> | undefined {
  const added = readFileIfPresent(reflogPath(gitDirectory))?.subarray(mark).toString();
  if (!added?.startsWith(head ?? '0000000')) return undefined;
  const commits = added.split('\n').flatMap((entry) => commitEntry.exec(entry)?.[1] ?? []);
  if (commits.length === 0) return new Set();
  const { files, deleted } = changesOfCommits(root, `${commits.reverse().join('\n')}\n`);
  return new Set([...files, ...deleted]);
}

/** Whether a merge or a rebase has stopped halfway, and so has staged what it brought. */
export function isMerging({ gitDirectory }: Worktree): boolean {
  return ['MERGE_HEAD', 'SQUASH_MSG', 'rebase-merge', 'rebase-apply'].some((name) =>
    statSync(join(gitDirectory, name), { throwIfNoEntry: false }),
  );
}

function reflogPath(gitDirectory: string): string {
  return join(gitDirectory, 'logs', 'HEAD');
}
