import { lstatSync } from 'node:fs';
import { unlessMissing } from '../../system/files.ts';
import { type GitOptions, git, splitOnNul, tryGit } from '../run-git.ts';
import { locateOnDisk } from './file-names.ts';
import { readStatus, statusTimeoutMs, type WorktreeStatus } from './status.ts';

/** Enough to tell later which files changed, by any means, whether or not they were committed in between. */
export interface WorktreeSnapshot {
  /** Absent before the first commit. */
  head?: string;
  /** Each path that differs from HEAD, with a stamp of its state. Ignored files are left out. */
  dirty: [path: string, stamp: string][];
}

export function takeSnapshot(root: string, env?: NodeJS.ProcessEnv): WorktreeSnapshot {
  return stampStatus(root, readStatus(root, env));
}

/** Makes a snapshot from a status. `narrow` picks the paths that it need hold. */
export function stampStatus(
  root: string,
  { head, tracked, untracked }: WorktreeStatus,
  narrow = (paths: string[]): string[] => paths,
): WorktreeSnapshot {
  const paths = [tracked.map(({ path }) => path), untracked].flatMap((list) => narrow(list));
  return { head, dirty: paths.map((path) => [path, stampFile(root, path)]) };
}

/**
 * The paths that changed between two snapshots, deleted ones included. With no earlier one, all that is uncommitted.
 */
export function listChangedSince(
  root: string,
  before: WorktreeSnapshot | undefined,
  now: WorktreeSnapshot,
  env?: NodeJS.ProcessEnv,
): string[] {
  const stamps = new Map(before?.dirty);
  const committed =
    before && now.head && before.head !== now.head ? listCommitted(before.head, now.head, gitOptions(root, env)) : [];
  const candidates = new Set([...stamps.keys(), ...now.dirty.map(([path]) => path), ...committed]);
  return [...candidates].filter((path) => !stamps.has(path) || stamps.get(path) !== stampFile(root, path)).sort();
}

function listCommitted(from: string | undefined, to: string, options: GitOptions): string[] {
  const format = ['-r', '-z', '--name-only'];
  const difference = from ? tryGit(['diff-tree', ...format, '--ignore-submodules', from, to], options) : undefined;
  return splitOnNul(difference?.ok ? difference.stdout : git(['ls-tree', ...format, to], options));
}

function stampFile(root: string, path: string): string {
  const stats = unlessMissing(() => lstatSync(locateOnDisk(root, path), { bigint: true }));
  return stats ? `${stats.size}:${stats.mtimeNs}:${stats.mode}` : 'missing';
}

function gitOptions(root: string, env: NodeJS.ProcessEnv | undefined): GitOptions {
  return { cwd: root, env, timeoutMs: statusTimeoutMs() };
}
