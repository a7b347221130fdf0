// Which commits a git event gives to a review.
import type { ConfiguredHook } from '../../../config/config.ts';
import { listGitEvents } from '../../../config/reviews.ts';
import { parsePushedRefs } from '../../../git/changes/pushed-changes.ts';
import { git } from '../../../git/run-git.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { readTextIfPresent } from '../../../system/files.ts';
import type { HookJob } from '../hook-job.ts';

interface Listing {
  /** By default a merge is left out, since its sides are in. */
  withMerges?: boolean;
}

/** Oldest first. Undefined for an event that brings no commits, where a review is of the worktree. */
export function listEventCommits({ event, workspace, stdin, commit }: HookJob['context']): string[] | undefined {
  if (!commit) return undefined;
  if (event.event === 'pre-push') return listUnpushed(workspace.root, [commit], stdin);
  if (event.event === 'post-rewrite') return listRebased(workspace, commit) ?? [commit];
  return event.event === 'post-commit' ? [commit] : undefined;
}

/**
 * The commits that a rebase has made, or undefined outside one. Its folder lasts until its `post-rewrite` has run. What
 * that hook is told leaves out a commit made at a stop.
 */
export function listRebased({ root, gitDirectory }: Workspace, tip: string, options?: Listing): string[] | undefined {
  const bounds = ['merge/onto', 'merge/orig-head', 'apply/onto', 'apply/orig-head'].flatMap(
    (file) => readTextIfPresent(`${gitDirectory}/rebase-${file}`)?.trim() ?? [],
  );
  return bounds.length > 0 ? listCommits(root, [tip], bounds, options) : undefined;
}

/** What these tips have that no remote is known to have. `pushed` is git's input to `pre-push`. */
export function listUnpushed(root: string, tips: readonly string[], pushed: string | Uint8Array = ''): string[] {
  return listCommits(root, tips, ['--remotes', ...parsePushedRefs(pushed.toString()).map(({ remoteId }) => remoteId)]);
}

/** The commits of these tips that none of the bounds has, oldest first. */
export function listCommits(
  root: string,
  tips: readonly string[],
  bounds: readonly string[],
  { withMerges }: Listing = {},
): string[] {
  const options = ['--ignore-missing', '--reverse', '--topo-order', ...(withMerges ? [] : ['--no-merges'])];
  const listed = git(['rev-list', ...options, ...tips, '--not', ...bounds, '--'], { cwd: root });
  return listed.toString().match(/\w+/g) ?? [];
}

/** The other `post-rewrite` is an amend's, which a squash also fires for commits that never reach the branch. */
export function isEndOfRebase(event: string, args: readonly string[] = []): boolean {
  return event === 'post-rewrite' && args[0] === 'rebase';
}

/** No job starts for the commits of a rebase, so each review of commits also fires at its end. */
export function followRebase(
  hooks: readonly ConfiguredHook[],
  event: string,
  args: readonly string[] = [],
): readonly ConfiguredHook[] {
  if (!isEndOfRebase(event, args)) return hooks;
  return hooks.map((hook) =>
    hook.on.includes('post-commit') && listGitEvents(hook).includes(event)
      ? { ...hook, on: [...hook.on, event] }
      : hook,
  );
}
