// While a commit's hooks run, partly staged files show their staged content, and the person's versions wait in a
// backup. In this folder, a "run" is one such stretch.

import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { pathExists, statIfPresent } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { joinWithNul, tryGit } from '../run-git.ts';
import type { Worktree } from '../workspace.ts';

/** The checkpoint store, which a higher folder hands in. Its copies outlive the backup and the worktree. */
interface Checkpoints {
  /** Gives the checkpoint's id, unless there is no file. A pinned one is exempt from all limits until it is released. */
  save(request: Saving & { files: readonly FileToSave[] }): string | undefined;
  release(id: string): void;
}

interface Saving {
  reason: string;
  keeping: 'whole' | 'pinned';
  isDurable: boolean;
}

interface FileToSave {
  path: string;
  /** The file to copy, or the content. */
  source: string | { bytes: Buffer; mode: number };
}

export interface CheckpointedWorktree extends Worktree {
  checkpoints: Checkpoints;
}

/** One run's directory, in the worktree's own git directory. While it exists, no other run touches the worktree. */
export interface Backup extends CheckpointedWorktree {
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
 * - `staged`: what was put in its place. Removed when the file has been given back.
 * - `fixed`: what the fixers made of that, if they changed it.
 * - `merged`: the person's file with the changes made during the run.
 * - `doubted`: what was in the file after the fixers, while they run again to show whether it was their work.
 * - `indexed`: what the index has at a later time.
 */
export type Version = 'original' | 'staged' | 'fixed' | 'merged' | 'doubted' | 'indexed';

/** Files whose presence records how far a run came. `checkpoint` holds the id of the originals' checkpoint. */
export type Milestone =
  'checkpoint' | 'manifest.json' | 'fixers-started' | 'fixers-ended' | 'restaged' | 'run-ended' | 'recovering';

export function versionFolder({ directory }: Pick<Backup, 'directory'>, version: Version): string {
  return `${directory}/${version}`;
}

/**
 * Where one version of a file is. Git writes `staged` and `indexed` as trees. The others are flat, since making, syncing and
 * removing directories costs more than files.
 */
export function versionPath(backup: Pick<Backup, 'directory'>, version: Version, path: string): string {
  const isTree = version === 'staged' || version === 'indexed';
  return `${versionFolder(backup, version)}/${isTree ? path : flatten(path)}`;
}

/** Joins by hand: git's paths need no normalising, and `join` would take a good part of a commit's time. */
export function worktreePath({ root }: Worktree, path: string): string {
  return `${root}/${path}`;
}

export function milestonePath({ directory }: Pick<Backup, 'directory'>, milestone: Milestone): string {
  return `${directory}/${milestone}`;
}

export function markMilestone(backup: Pick<Backup, 'directory'>, milestone: Milestone, text = ''): void {
  writeFileSync(milestonePath(backup, milestone), text);
}

export function hasMilestone(backup: Pick<Backup, 'directory'>, milestone: Milestone): boolean {
  return pathExists(milestonePath(backup, milestone));
}

/** Has git write the `indexed` version of each of these files that the index has. */
export function exportIndexed(backup: Backup, paths: readonly string[], env = process.env): void {
  const args = ['checkout-index', `--prefix=${versionFolder(backup, 'indexed')}/`, '--force', '-z', '--stdin'];
  // Git fails over a path that the index lacks, and still writes the others.
  tryGit(args, { cwd: backup.root, input: joinWithNul(paths), env });
}

/** Checkpoints one version of each of these files, where there is one. `worktree` is the file as it stands. */
export function checkpointVersions(
  backup: Backup,
  { version, paths, isDurable = true, ...saving }: VersionsToSave,
): string | undefined {
  const locate = (path: string): string =>
    version === 'worktree' ? worktreePath(backup, path) : versionPath(backup, version, path);
  const files = paths.map((path) => ({ path, source: locate(path) }));
  const present = files.filter(({ source }) => statIfPresent(source)?.isDirectory() === false);
  return backup.checkpoints.save({ ...saving, files: present, isDurable });
}

interface VersionsToSave extends Omit<Saving, 'isDurable'> {
  version: Version | 'worktree';
  paths: readonly string[];
  isDurable?: boolean;
}

const longestNameBytes = 255;

/** A path as one file name. One that is too long for that goes in a directory named after its hash. */
function flatten(path: string): string {
  const name = path.replaceAll('%', '%25').replaceAll('/', '%2F');
  return Buffer.byteLength(name) <= longestNameBytes ? name : `%%${hashedName(path)}/${basename(path)}`;
}
