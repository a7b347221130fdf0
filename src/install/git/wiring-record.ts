// What a worktree's wiring depended on when it was last found whole. Comparing files' stamps costs an event next to
// nothing, where a look at the wiring itself starts git.
import { statSync } from 'node:fs';
import { findCloneId } from '../../config/clone-identity.ts';
import type { Workspace } from '../../git/workspace.ts';
import { readJsonIfWhole, unlessMissing, writePrivateFile } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { statePath } from '../../system/paths.ts';

interface WiringRecord {
  stamps: [path: string, stamp: string][];
  /** What could not be mended. */
  problems: string[];
}

/**
 * Where a worktree's record is. A clone with no id has none: it was never installed, or only by version 0.1, whose
 * wiring `install` alone replaces.
 */
export function findRecordPath(workspace: Workspace): string | undefined {
  const { gitDirectory } = workspace;
  const id = gitDirectory && findCloneId(workspace);
  return id && statePath('approvals', id, `wiring.${hashedName(gitDirectory)}`);
}

export function readRecordIfCurrent(path: string): WiringRecord | undefined {
  const record = readJsonIfWhole<WiringRecord>(path);
  return record?.stamps.every(([file, stamp]) => readStamp(file) === stamp) ? record : undefined;
}

export function writeRecord(path: string, watched: readonly string[], problems: string[]): void {
  const record: WiringRecord = { stamps: watched.map((file) => [file, readStamp(file)]), problems };
  writePrivateFile(path, JSON.stringify(record));
}

function readStamp(path: string): string {
  const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino} ${stats.mode} ${stats.size} ${stats.mtimeMs}` : '';
}
