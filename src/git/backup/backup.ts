import { basename } from 'node:path';
import { hashedName } from '../../system/hash.ts';
import type { Worktree } from '../workspace.ts';

/** One run's directory, in the worktree's own git directory. While it exists, no other run touches the worktree. */
export interface Backup extends Worktree {
  directory: string;
  /** Takes the directory away once it is spent, sooner than we could delete it. */
  takeAway?: () => void;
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

export function versionFolder({ directory }: Backup, version: Version): string {
  return `${directory}/${version}`;
}

/** Git lays out `staged`. The others are flat, since making, syncing and removing directories costs more than files. */
export function versionPath(backup: Backup, version: Version, path: string): string {
  return `${versionFolder(backup, version)}/${version === 'staged' ? path : flatten(path)}`;
}

/** Git's paths need no normalising, and `join` would take a good part of a commit's time. */
export function worktreePath({ root }: Worktree, path: string): string {
  return `${root}/${path}`;
}

export function milestonePath({ directory }: Backup, milestone: Milestone): string {
  return `${directory}/${milestone}`;
}

const longestNameBytes = 255;

function flatten(path: string): string {
  const name = path.replaceAll('%', '%25').replaceAll('/', '%2F');
  return Buffer.byteLength(name) <= longestNameBytes ? name : `%%${hashedName(path)}/${basename(path)}`;
}
