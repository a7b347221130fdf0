// Gives a workspace approvals of its own. How they are found again is in config/clone-identity.ts.
import { cpSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { approvalDirectory } from '../config/approvals.ts';
import {
  cloneIdFile,
  findStoreName,
  folderBirthFile,
  readCloneId,
  readInstalledPath,
} from '../config/clone-identity.ts';
import type { Workspace } from '../git/workspace.ts';
import { providers } from '../providers/table.ts';
import { writeFileAtomically, writePrivateFile } from '../system/files.ts';
import { hashedName } from '../system/hash.ts';
import { statePath } from '../system/paths.ts';
import { whileLocked } from './git/lock.ts';
import { readRegisteredClone, registerLocation } from './launcher.ts';
import { readWishes, writeWishes } from './user-wishes.ts';

/** Afterwards the workspace's approvals are those that it had, and it shares them with no other clone. */
export function claimIdentity(workspace: Workspace): void {
  if (!workspace.gitDirectory) {
    claimFolder(workspace);
    return;
  }
  const needsId = (): boolean => !readCloneId(workspace.commonDirectory) || isCopy(workspace);
  if (needsId()) whileLocked(workspace, () => needsId() && giveNewId(workspace));
  registerLocation(workspace);
}

/** Whether the clone that these approvals were given to is another one, and still there. */
export function isCopy(workspace: Workspace): boolean {
  const original = readRegisteredClone(workspace);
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
function giveNewId(workspace: Workspace): void {
  const isShared = isCopy(workspace);
  const [previous, id] = [findStoreName(workspace), crypto.randomUUID().replaceAll('-', '')];
  const store = approvalDirectory(workspace);
  if (existsSync(store)) {
    cpSync(store, statePath('approvals', id), { recursive: true, filter: (path) => !path.endsWith(folderBirthFile) });
  }
  for (const { name } of providers) {
    const { [previous]: wish, ...others } = readWishes(name);
    if (wish) writeWishes(name, { ...others, ...(isShared && { [previous]: wish }), [id]: wish });
  }
  writeFileAtomically(join(workspace.commonDirectory, cloneIdFile), `${id}\n`, 0o644);
  if (!isShared) rmSync(store, { recursive: true, force: true });
}
