// Which commits a git event gives to a review.
import type { ConfiguredHook } from '../../../config/config.ts';
import { listGitEvents } from '../../../config/reviews.ts';
import { parsePushedRefs } from '../../../git/changes/pushed-changes.ts';
import { git } from '../../../git/run-git.ts';
import { readTextIfPresent } from '../../../system/files.ts';
import type { HookJob } from '../hook-job.ts';

/** Oldest first. Undefined for an event that brings no commits, where a review is of the worktree. */
export function listEventCommits({ event, workspace, stdin, commit }: HookJob['context']): string[] | undefined {
  const { root, gitDirectory } = workspace;
  if (!commit) return undefined;
  if (event.event === 'pre-push') return listUnpushed(root, [commit], stdin);
  if (event.event !== 'post-commit' && event.event !== 'post-rewrite') return undefined;
  // A rebase's folder lasts until its `post-rewrite` has run. What that hook is told leaves out a commit made at a stop.
  const bounds = ['merge/onto', 'merge/orig-head', 'apply/onto', 'apply/orig-head'].flatMap((file) =>
    event.event === 'post-rewrite' ? (readTextIfPresent(`${gitDirectory}/rebase-${file}`)?.trim() ?? []) : [],
  );
  return bounds.length > 0 ? listCommits(root, [commit], bounds) : [commit];
}

/** What these tips have that no remote is known to have. `pushed` is git's input to `pre-push`. */
export function listUnpushed(root: string, tips: readonly string[], pushed: string | Uint8Array = ''): string[] {
  return listCommits(root, tips, ['--remotes', ...parsePushedRefs(pushed.toString()).map(({ remoteId }) => remoteId)]);
}

/** The commits of these tips that none of the bounds has, oldest first. A merge is left out: its sides are in. */
export function listCommits(root: string, tips: readonly string[], bounds: readonly string[]): string[] {
  const args = [
    'rev-list',
    '--ignore-missing',
    '--no-merges',
    '--reverse',
    '--topo-order',
    ...tips,
    '--not',
    ...bounds,
  ];
  return (
    git([...args, '--'], { cwd: root })
      .toString()
      .match(/\w+/g) ?? []
  );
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
