// While a commit's hooks run, partly staged files show their staged content, and the person's versions wait in a
// backup. In this folder, a "run" is one such stretch, and to "settle" a file is to give it back afterwards.
import { basename } from 'node:path';
import { hashedName } from '../../system/hash.ts';
import type { Worktree } from '../workspace.ts';

/** One run's directory, in the worktree's own git directory. While it exists, no other run touches the worktree. */
export interface Backup extends Worktree {
  directory: string;
  /** Hands the spent directory to another process to delete, so that the commit need not wait for that. */
  takeAway?: () => void;
}

/** What a run did to the worktree. It is written once every original is safe, and before any file is touched. */
export interface Manifest {
  /** In the environment of each process that the run starts. */
  runId: string;
  /** Files that show their staged content for the length of the run. */
  hidden: string[];
  /**
   * Files that stay in place, and are saved because fixers rewrite them while only a temporary index has their content.
   */
  exposed: string[];
  /** The directories made to hold a staged file that the person had deleted along with its directory. Deepest first. */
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

/**
 * Where one version of a file is. Git writes `staged` as a tree. The others are flat, since making, syncing and
 * removing directories costs more than files.
 */
export function versionPath(backup: Backup, version: Version, path: string): string {
  return `${versionFolder(backup, version)}/${version === 'staged' ? path : flatten(path)}`;
}

/** Joins by hand: git's paths need no normalising, and `join` would take a good part of a commit's time. */
export function worktreePath({ root }: Worktree, path: string): string {
  return `${root}/${path}`;
}

export function milestonePath({ directory }: Backup, milestone: Milestone): string {
  return `${directory}/${milestone}`;
}

const longestNameBytes = 255;

/** A path as one file name. One that is too long for that goes in a directory named after its hash. */
function flatten(path: string): string {
  const name = path.replaceAll('%', '%25').replaceAll('/', '%2F');
  return Buffer.byteLength(name) <= longestNameBytes ? name : `%%${hashedName(path)}/${basename(path)}`;
}
