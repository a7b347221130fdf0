// Approvals belong to a clone, and not to its path. They follow it when it moves, and another repository that is
// cloned at that path gets none of them.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../system/files.ts';
import { hashedName } from '../system/hash.ts';
import { statePath } from '../system/paths.ts';
import type { ConfigLocation } from './config-files.ts';

/** In the git directory that all worktrees share. */
export const cloneIdFile = 'agenthooks/id';
/** Version 0.1 gave a clone no id. It named the approvals after the git directory's path, which it also wrote here. */
export const installedPathFile = 'agenthooks/config-in-place';
/** The second line of an id that was given to such a clone. */
export const upgradedMark = 'upgraded';
/** In the approvals of a folder without git, which has no place for an id: when that folder was made. */
export const folderBirthFile = 'folder-birth';

/** The name of a workspace's directory of approvals. For one that was never installed, no such directory exists. */
export function findStoreName(location: ConfigLocation): string {
  const [id, mark] = readIdFile(location.commonDirectory);
  if (!id) return findStoreByPath(location) ?? 'none';
  // Another home gave the clone its id, and this one's approvals may still be named after the path.
  if (mark !== upgradedMark || hasStore(id)) return id;
  return [hashedName(location.commonDirectory)].find(hasStore) ?? id;
}

export function readCloneId(commonDirectory: string): string | undefined {
  return readIdFile(commonDirectory)[0];
}

function readIdFile(commonDirectory: string): [id?: string, mark?: string] {
  const [, id, mark] = /^([\da-f]{32})\s*(.*)/.exec(readTextIfPresent(join(commonDirectory, cloneIdFile)) ?? '') ?? [];
  return [id, mark];
}

function hasStore(name: string): boolean {
  return existsSync(statePath('approvals', name));
}

export function readInstalledPath(commonDirectory: string): string | undefined {
  const text = readTextIfPresent(join(commonDirectory, installedPathFile)) ?? '';
  return /hooksPath = "(.*)\/agenthooks\/hooks"/s.exec(text)?.[1]?.replaceAll(/\\(.)/g, '$1');
}

function findStoreByPath({ root, gitDirectory, commonDirectory }: ConfigLocation): string | undefined {
  const own = hashedName(commonDirectory);
  const installedPath = gitDirectory && readInstalledPath(commonDirectory);
  if (installedPath) return [hashedName(installedPath), own].find(hasStore);
  const store = statSync(statePath('approvals', own), { throwIfNoEntry: false });
  if (!store) return undefined;
  // A folder keeps its approvals through `git init`, and loses them when it is deleted and made again.
  const birth = statSync(root).birthtimeMs;
  const recorded = readTextIfPresent(statePath('approvals', own, folderBirthFile));
  const isSameFolder = recorded ? Number(recorded) === birth : !gitDirectory && birth <= store.mtimeMs;
  return isSameFolder ? own : undefined;
}
