// A settled job's evidence is its exit code and the paths that changed while it ran.

import { listChangedSince, takeSnapshot } from '../git/changes/snapshot.ts';
import { findWorktree } from '../git/workspace.ts';
import { debugError } from '../system/debug.ts';
import type { Job } from './job.ts';

const evidenceVersion = 1;
const pathsShown = 20;

/**
 * Takes a snapshot of the worktree, and returns a function that lists the paths changed since. That gives undefined if
 * it cannot tell.
 */
export function watchWorktree(cwd: string): () => string[] | undefined {
  // A git hook's variables are left out: they point at that git command's repository and its short-lived index.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, ...env } = process.env;
  const root = findWorktree(cwd)?.root;
  const before = root === undefined ? undefined : unlessGitFails(() => takeSnapshot(root, env));
  return () =>
    root && before ? unlessGitFails(() => listChangedSince(root, before, takeSnapshot(root, env), env)) : undefined;
}

/** The fields of a job's record for these changed paths. If they are unknown, it counts as having changed something. */
export function recordEvidence(paths: string[] | undefined): Pick<Job, 'evidence' | 'changed'> {
  return { evidence: { version: evidenceVersion, paths }, changed: paths?.length === 0 ? 0 : 1 };
}

export function changedPaths({ evidence }: Job): string[] | undefined {
  return evidence.version === evidenceVersion ? evidence.paths : undefined;
}

export function describeEvidence(job: Job): string {
  const exit = job.exitCode === null ? 'no exit code' : `exit ${job.exitCode}`;
  const paths = changedPaths(job);
  if (!paths) return `${exit}; changes unknown`;
  if (paths.length === 0) return `${exit}; no files changed`;
  const shown = paths.slice(0, pathsShown).map((path) => (/[\p{Cc},"]/u.test(path) ? JSON.stringify(path) : path));
  const rest = paths.length > pathsShown ? ` and ${paths.length - pathsShown} more` : '';
  return `${exit}; changed while it ran: ${shown.join(', ')}${rest}`;
}

function unlessGitFails<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    debugError("listing a job's changes", error);
    return undefined;
  }
}
