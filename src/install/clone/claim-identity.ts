// Gives a workspace approvals of its own. How they are found again is in config/clone-identity.ts.

import { cpSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { approvalDirectory } from '../../config/approvals.ts';
import {
  cloneIdFile,
  findApprovalsName,
  findCloneId,
  folderBirthFile,
  forgetCloneId,
  readCloneId,
  readLegacyPath,
  upgradedMark,
} from '../../config/clone-identity.ts';
import type { Workspace } from '../../git/workspace.ts';
import { providers } from '../../providers/table.ts';
import { debug } from '../../system/debug.ts';
import { writeFileAtomically, writePrivateFile } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { statePath } from '../../system/paths.ts';
import { readWishes, writeWishes } from '../entries/user-wishes.ts';
import { whileLocked } from '../git/lock.ts';
import { readRegisteredClone, registerLocation } from '../launcher/launcher.ts';

/** Gives the workspace an id of its own, with the approvals that it had. A copied clone gets a copy of them. */
export function claimIdentity(
  workspace: Workspace,
  isShared: (workspace: Workspace) => boolean = sharesIdWithOriginal,
): void {
  if (!workspace.gitDirectory) {
    claimFolder(workspace);
    return;
  }
  const isDue = (): boolean => {
    // Another process may have changed it while we waited for the lock.
    forgetCloneId(workspace);
    return findCloneId(workspace) !== findApprovalsName(workspace) || isShared(workspace);
  };
  if (isDue()) whileLocked(workspace, () => isDue() && moveApprovals(workspace, isShared(workspace)));
  registerLocation(workspace);
}

/**
 * Gives what may be a copied clone approvals of its own, before they are deleted. It asks for less proof than
 * `claimIdentity` does, because the original may have moved and must not lose its own.
 */
export function detachFromOriginal(workspace: Workspace): void {
  if (differsFromRegisteredClone(workspace)) claimIdentity(workspace, differsFromRegisteredClone);
}

/** Whether the approvals were last used from another git directory. One that was only moved keeps its inode. */
function differsFromRegisteredClone(workspace: Workspace): boolean {
  const { path, inode } = readRegisteredClone(workspace);
  if (inode === undefined) return sharesIdWithOriginal(workspace);
  return path !== workspace.commonDirectory && inode !== statSync(workspace.commonDirectory).ino;
}

/** Whether the clone that last used the approvals is another one, which is still there and has the same id. */
function sharesIdWithOriginal(workspace: Workspace): boolean {
  const original = readRegisteredClone(workspace).path;
  if (!original || !existsSync(original)) return false;
  // A bind mount shows one directory at two paths.
  if (statSync(original).ino === statSync(workspace.commonDirectory).ino) return false;
  const identify = (directory: string): string | undefined => readCloneId(directory) ?? readLegacyPath(directory);
  return identify(original) === identify(workspace.commonDirectory);
}

/**
 * Ties the approvals at this path to this folder without git, and deletes those of an earlier folder at the same path.
 */
function claimFolder(workspace: Workspace): void {
  const approvals = statePath('approvals', hashedName(workspace.commonDirectory));
  if (approvalDirectory(workspace) !== approvals) rmSync(approvals, { recursive: true, force: true });
  writePrivateFile(join(approvals, folderBirthFile), String(statSync(workspace.root).birthtimeMs));
}

/**
 * Puts the approvals under the clone's id, which is made if need be. They are copied first, so that no call finds none.
 */
function moveApprovals(workspace: Workspace, isShared: boolean): void {
  const { commonDirectory } = workspace;
  const [previous, known] = [findApprovalsName(workspace), findCloneId(workspace)];
  const id = known && !isShared ? known : crypto.randomUUID().replaceAll('-', '');
  const approvals = approvalDirectory(workspace);
  if (existsSync(approvals)) {
    cpSync(approvals, statePath('approvals', id), {
      recursive: true,
      filter: (path) => !path.endsWith(folderBirthFile),
    });
  }
  for (const { name } of providers) {
    const { [previous]: wish, ...others } = readWishes(name);
    if (wish) writeWishes(name, { ...others, ...(isShared && { [previous]: wish }), [id]: wish });
  }
  const mark = readLegacyPath(commonDirectory) ? `${upgradedMark}\n` : '';
  if (id !== known) writeFileAtomically(join(commonDirectory, cloneIdFile), `${id}\n${mark}`, 0o644);
  forgetCloneId(workspace);
  debug(`the clone's approvals are now under the id ${id}${isShared ? ', because it is a copy of another' : ''}`);
  if (!isShared) rmSync(approvals, { recursive: true, force: true });
}
