// Finds a clone's approvals, by the id in its git directory and not by its path. So they follow it when it moves, and
// another repository that is cloned at that path gets none of them.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../system/files.ts';
import { hashedName } from '../system/hash.ts';
import { statePath } from '../system/paths.ts';
import { unescapeGitConfig } from '../system/text.ts';
import type { ConfigLocation } from './config-files.ts';

/** Holds the clone's id. It is in the git directory that all worktrees share. */
export const cloneIdFile = 'agenthooks/id';
/** Where version 0.1 wrote the git directory's path. It gave a clone no id, and named the approvals after that path. */
export const legacyPathFile = 'agenthooks/config-in-place';
/** The id file's second line, in a clone that version 0.1 installed first. */
export const upgradedMark = 'upgraded';
/**
 * Holds the time at which a folder without git was made, and stands in for an id. It is among the folder's approvals.
 */
export const folderBirthFile = 'folder-birth';

type IdFile = [id?: string, mark?: string];

// One call asks for its workspace's id many times. Each call has a workspace object of its own, also in the warm worker.
const idFiles = new WeakMap<ConfigLocation, IdFile>();

/** The name of a workspace's directory of approvals. For one that was never installed, no such directory exists. */
export function findApprovalsName(location: ConfigLocation): string {
  const [id, mark] = readIdFileOnce(location);
  if (!id) return findApprovalsByPath(location) ?? 'none';
  // An upgraded clone may have its id from another home, while this home's approvals are still named after the path.
  if (mark !== upgradedMark || hasApprovals(id)) return id;
  return [hashedName(location.commonDirectory)].find(hasApprovals) ?? id;
}

export function findCloneId(location: ConfigLocation): string | undefined {
  return readIdFileOnce(location)[0];
}

/** Has the id read again, after it may have changed. */
export function forgetCloneId(location: ConfigLocation): void {
  idFiles.delete(location);
}

/** The id in any git directory, as it is on disk now. */
export function readCloneId(commonDirectory: string): string | undefined {
  return readIdFile(commonDirectory)[0];
}

/** A missing id is not remembered, since `install` may be about to write one. */
function readIdFileOnce(location: ConfigLocation): IdFile {
  const file = idFiles.get(location) ?? readIdFile(location.commonDirectory);
  if (file[0]) idFiles.set(location, file);
  return file;
}

function readIdFile(commonDirectory: string): IdFile {
  const [, id, mark] = /^([\da-f]{32})\s*(.*)/.exec(readTextIfPresent(join(commonDirectory, cloneIdFile)) ?? '') ?? [];
  return [id, mark];
}

function hasApprovals(name: string): boolean {
  return existsSync(statePath('approvals', name));
}

export function readLegacyPath(commonDirectory: string): string | undefined {
  const text = readTextIfPresent(join(commonDirectory, legacyPathFile)) ?? '';
  const escaped = /hooksPath = "(.*)\/agenthooks\/hooks"/s.exec(text)?.[1];
  return escaped && unescapeGitConfig(escaped);
}

/** The name of the approvals of a workspace with no id: a clone from version 0.1, or a folder without git. */
function findApprovalsByPath({ root, gitDirectory, commonDirectory }: ConfigLocation): string | undefined {
  const own = hashedName(commonDirectory);
  const legacyPath = gitDirectory && readLegacyPath(commonDirectory);
  if (legacyPath) return [hashedName(legacyPath), own].find(hasApprovals);
  const approvals = statSync(statePath('approvals', own), { throwIfNoEntry: false });
  if (!approvals) return undefined;
  // A folder keeps its approvals through `git init`, and loses them when it is deleted and made again.
  const birth = statSync(root).birthtimeMs;
  const recorded = readTextIfPresent(statePath('approvals', own, folderBirthFile));
  const isSameFolder = recorded ? Number(recorded) === birth : !gitDirectory && birth <= approvals.mtimeMs;
  return isSameFolder ? own : undefined;
}
