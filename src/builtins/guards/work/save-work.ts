// Takes a checkpoint of uncommitted files.
import { closeSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { createAllowance, type FileToSave } from '../../../checkpoints/copy-files.ts';
import { type SavedCheckpoint, saveCheckpoint } from '../../../checkpoints/save.ts';
import type { Blob, TrackedChange } from '../../../git/changes/status.ts';
import { git } from '../../../git/run-git.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { hasSecretName, isSecretFile } from '../../../secrets/secret-files.ts';
import { errorCode } from '../../../system/errors.ts';
import { openUnnamedFile } from '../../../system/process/scratch.ts';

/** An entry of `WorktreeStatus.tracked`, or for an untracked file just its path. */
export type WorkFile = Pick<TrackedChange, 'path'> & Partial<TrackedChange>;

/**
 * Saves these files, in their order and within the limits, with each staged version that only the index holds. Secret
 * files are left out, and not named. Nothing is saved if no content remains. Throws if the save fails.
 */
export function saveWork(
  workspace: Workspace,
  files: readonly (TrackedChange | { path: string })[],
  reason: string,
): SavedCheckpoint | undefined {
  const { root } = workspace;
  const kept: WorkFile[] = files.filter((file) => !isSecretWork(root, file));
  const onDisk = kept.map(({ path }) => ({ path, source: join(root, path) })).filter(({ source }) => isPresent(source));
  const staged = kept.flatMap((file) => (hasStagedOnlyVersion(file) ? [{ path: file.path, ...file.staged }] : []));
  if (staged.length === 0) return saveCheckpoint(workspace, { reason, files: onDisk, keeping: 'limited' });
  const scratch = openUnnamedFile();
  try {
    const all = [...copyStaged(root, staged, scratch), ...onDisk];
    return saveCheckpoint(workspace, { reason, files: all, keeping: 'limited' });
  } finally {
    closeSync(scratch);
  }
}

/** The paths of those files on disk for which a checkpoint would have no room. */
export function listOverLimits({ root }: Workspace, files: readonly WorkFile[]): string[] {
  const admit = createAllowance();
  return files
    .map(({ path }) => path)
    .filter((path) => isPresent(join(root, path)) && admit(lstatSync(join(root, path)).size));
}

/** Whether no checkpoint may hold this file. One that HEAD tracks is no secret. */
export function isSecretWork(root: string, { path, committed }: WorkFile): boolean {
  return !committed && hasSecretName(path) && isSecretFile(join(root, path));
}

/** Whether the index holds a content that is neither in HEAD nor in the worktree. */
function hasStagedOnlyVersion(file: WorkFile): file is WorkFile & { staged: Blob } {
  return Boolean(file.hasUnstaged && file.staged && file.staged.id !== file.committed?.id);
}

/** A deleted file has no content to save, even if a folder has taken its place. */
function isPresent(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch (error) {
    return errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR';
  }
}

/**
 * Has git write the blobs that fit the limits into a scratch file, so that none is held in memory. They must come first
 * in the checkpoint, which then leaves out the same ones.
 */
function copyStaged(root: string, blobs: readonly (Blob & { path: string })[], descriptor: number): FileToSave[] {
  const listIds = (some: readonly Blob[]): string => some.map(({ id }) => `${id}\n`).join('');
  const checked = git(['cat-file', '--batch-check=%(objectsize)'], { cwd: root, input: listIds(blobs) });
  const sizes = checked.toString().split('\n').map(Number);
  const admit = createAllowance();
  const fitting: Blob[] = [];
  let end = 0;
  const files = blobs.flatMap((blob, index): FileToSave[] => {
    const size = sizes[index] ?? Number.NaN;
    if (Number.isNaN(size)) return [];
    const offset = end + `${blob.id} blob ${size}\n`.length;
    if (!admit(size)) {
      fitting.push(blob);
      end = offset + size + 1;
    }
    const mode = Number.parseInt(blob.mode, 8);
    return [{ path: blob.path, version: 'staged', source: { descriptor, offset, size, mode } }];
  });
  git(['cat-file', '--batch'], { cwd: root, input: listIds(fitting), output: descriptor });
  return files;
}
