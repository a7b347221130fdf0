// Gives a workspace approvals of its own. How they are found again is in config/clone-identity.ts.
import { cpSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { approvalDirectory } from '../../config/approvals.ts';
import {
  cloneIdFile,
  findStoreName,
  folderBirthFile,
  readCloneId,
  readInstalledPath,
  upgradedMark,
} from '../../config/clone-identity.ts';
import type { Workspace } from '../../git/workspace.ts';
import { providers } from '../../providers/table.ts';
import { writeFileAtomically, writePrivateFile } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { statePath } from '../../system/paths.ts';
import { readWishes, writeWishes } from '../entries/user-wishes.ts';
import { whileLocked } from '../git/lock.ts';
import { readRegisteredClone, registerLocation } from '../launcher/launcher.ts';

/** Afterwards the workspace's approvals are those that it had, and it shares them with no other clone. */
export function claimIdentity(workspace: Workspace, isShared: (workspace: Workspace) => boolean = isCopy): void {
  if (!workspace.gitDirectory) {
    claimFolder(workspace);
    return;
  }
  const isDue = (): boolean =>
    readCloneId(workspace.commonDirectory) !== findStoreName(workspace) || isShared(workspace);
  if (isDue()) whileLocked(workspace, () => isDue() && moveApprovals(workspace, isShared(workspace)));
  registerLocation(workspace);
}

/** Whether these approvals were given to another directory, which may have moved since. A move keeps the inode. */
export function mayBeCopy(workspace: Workspace): boolean {
  const { path, inode } = readRegisteredClone(workspace);
  if (inode === undefined) return isCopy(workspace);
  return path !== workspace.commonDirectory && inode !== statSync(workspace.commonDirectory).ino;
}

/** Whether the clone that these approvals were given to is another one, and still there. */
function isCopy(workspace: Workspace): boolean {
  const original = readRegisteredClone(workspace).path;
  if (!original || !existsSync(original)) return false;
  // A bind mount shows one directory at two paths.
  if (statSync(original).ino === statSync(workspace.commonDirectory).ino) return false;
  const identify = (directory: string): string | undefined => readCloneId(directory) ?? readInstalledPath(directory);
  return identify(original) === identify(workspace.commonDirectory);
}

/** What an earlier folder at this path left behind goes. */
function claimFolder(workspace: Workspace): void {
  const store = statePath('approvals', hashedName(workspace.commonDirectory));
  if (approvalDirectory(workspace) !== store) rmSync(store, { recursive: true, force: true });
  writePrivateFile(join(store, folderBirthFile), String(statSync(workspace.root).birthtimeMs));
}

/** The approvals are copied before the id changes, so that no call in between finds none. */
function moveApprovals(workspace: Workspace, isShared: boolean): void {
  const { commonDirectory } = workspace;
  const [previous, known] = [findStoreName(workspace), readCloneId(commonDirectory)];
  const id = known && !isShared ? known : crypto.randomUUID().replaceAll('-', '');
  const store = approvalDirectory(workspace);
  if (existsSync(store)) {
    cpSync(store, statePath('approvals', id), { recursive: true, filter: (path) => !path.endsWith(folderBirthFile) });
  }
  for (const { name } of providers) {
    const { [previous]: wish, ...others } = readWishes(name);
    if (wish) writeWishes(name, { ...others, ...(isShared && { [previous]: wish }), [id]: wish });
  }
  const mark = readInstalledPath(commonDirectory) ? `${upgradedMark}\n` : '';
  if (id !== known) writeFileAtomically(join(commonDirectory, cloneIdFile), `${id}\n${mark}`, 0o644);
  if (!isShared) rmSync(store, { recursive: true, force: true });
}
