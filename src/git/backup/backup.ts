import { join } from 'node:path';
import type { Checkout } from '../restage.ts';

/** One run's directory, in the worktree's own git directory. While it exists, no other run touches the worktree. */
export interface Backup extends Checkout {
  directory: string;
}

/** Written once every original is safe, and before any file is touched. */
export interface Manifest {
  /** Marks the run's processes. */
  runId: string;
  /** Files that show their staged content for the length of the run. */
  hidden: string[];
  /** Files that stay in place, but of which no index holds a lasting copy while fixers rewrite them. */
  exposed: string[];
  /** Made to hold a staged file that the person had deleted along with its directory. Deepest first. */
  createdDirectories: string[];
}

/**
 * - `original`: the person's file. There is none when they had deleted it.
 * - `staged`: what was put in its place. Removed when the file is settled.
 * - `fixed`: what the fixers made of that, if they changed it.
 * - `merged`: the person's file with the changes made during the run.
 */
export type Version = 'original' | 'staged' | 'fixed' | 'merged';

/** Files whose presence records how far a run came. */
export type Milestone = 'manifest.json' | 'fixers-started' | 'fixers-ended' | 'restaged' | 'run-ended';

export function versionPath({ directory }: Backup, version: Version, path: string): string {
  return join(directory, version, path);
}

export function milestonePath({ directory }: Backup, milestone: Milestone): string {
  return join(directory, milestone);
}
