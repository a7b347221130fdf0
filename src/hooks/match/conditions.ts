// The conditions that are not about an event's content: `skip` lists, `branch` and `by`. None starts a process.
import { existsSync } from 'node:fs';
import type { ConfiguredHook, Globs, SkipCondition } from '../../config/config.ts';
import { listPushedBranches } from '../../git/changes/pushed-changes.ts';
import { readWorkingBranch } from '../../git/repository/history.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { isGitEvent } from '../../protocol/event-names.ts';
import { findEnclosingSession } from '../../sessions/identity/current-session.ts';
import { isInsideDispatch } from './switches.ts';

/** One firing of an event. What is left out of it is looked up, when a hook first asks. */
export interface Occasion {
  event: HookEvent;
  workspace: Workspace;
  /** Git's input to its hook. */
  stdin?: string | Uint8Array;
  by?: ConfiguredHook['by'];
  /** With no branch, as on a detached HEAD, one empty name. */
  branches?: string[];
}

/** Says which of a hook's conditions does not hold, if one does not. */
export function findUnmetCondition(hook: ConfiguredHook, occasion: Occasion): string | undefined {
  const skipped = hook.skipIn?.find((condition) => holds(condition, occasion));
  if (skipped) return `it is skipped ${skipped === 'ci' ? 'in CI' : `during a ${skipped}`}`;
  if (hook.branch) {
    const globs = hook.branch;
    occasion.branches ??= listBranches(occasion);
    if (!occasion.branches.some((branch) => matchesBranch(globs, branch)))
      return `it is for the branch ${globs.patterns.join(', ')}, and this is ${occasion.branches.join(', ') || 'none'}`;
  }
  return hook.by && hook.by !== findActor(occasion) ? `it has "by: ${hook.by}"` : undefined;
}

/** An empty name stands for no branch, and matches only if every glob starts with `!`. */
export function matchesBranch({ source, patterns }: Globs, branch: string): boolean {
  return branch ? new RegExp(source).test(branch) : patterns.every((pattern) => pattern.startsWith('!'));
}

/** Who caused the event. An agent is behind all that runs below it, its scripts included. */
export function findActor(occasion: Occasion): NonNullable<ConfiguredHook['by']> {
  occasion.by ??=
    !isGitEvent(occasion.event.event) || isInsideDispatch() || findEnclosingSession() ? 'agent' : 'person';
  return occasion.by;
}

export function isInCi(): boolean {
  return !['', '0', 'false'].includes(process.env.CI?.toLowerCase() ?? '');
}

function holds(condition: SkipCondition, { event, workspace: { gitDirectory } }: Occasion): boolean {
  const has = (mark: string): boolean => gitDirectory !== undefined && existsSync(`${gitDirectory}/${mark}`);
  if (condition === 'ci') return isInCi();
  // Git writes MERGE_HEAD only after `pre-merge-commit`.
  if (condition === 'merge') return event.event === 'pre-merge-commit' || has('MERGE_HEAD');
  return has('rebase-merge') || has('rebase-apply/rebasing');
}

function listBranches({ event, workspace, stdin = '' }: Occasion): string[] {
  if (event.event !== 'pre-push' || event.provider !== 'git') return [readWorkingBranch(workspace)];
  const pushed = listPushedBranches(stdin.toString());
  return pushed.length > 0 ? pushed : [''];
}
