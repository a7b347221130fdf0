// An approval is the parsed form of one config file, saved by `install` under the hash of its text. Approvals are plain
// files, not database rows, so that guards hold when the database is locked, corrupt or newer.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listDirectory, readJsonIfWhole, readTextIfPresent, writePrivateFile } from '../system/files.ts';
import { hashedName } from '../system/hash.ts';
import { statePath } from '../system/paths.ts';
import { findApprovalsName } from './clone-identity.ts';
import type { Layer, LayerName } from './config.ts';
import type { ConfigLocation } from './config-files.ts';

const format = 1;

/** Where one clone's approvals are, shared by its worktrees. Without a location, where the user file's are. */
export function approvalDirectory(location: ConfigLocation | undefined): string {
  return statePath('approvals', location ? findApprovalsName(location) : 'user');
}

export function isInstalled(location: ConfigLocation): boolean {
  return existsSync(approvalDirectory(location));
}

/** The layer that was approved for this hash. A damaged record counts as none, so that `install` can write it again. */
export function readApproval(approvals: string, layer: LayerName, hash: string): Layer | undefined {
  const record = readJsonIfWhole<{ format: number; layer?: Layer }>(join(approvals, `${layer}-${hash}.json`));
  if (record && record.format > format)
    throw new Error('the config was approved by a newer agenthooks. Upgrade this one.');
  return record?.layer;
}

export function writeApproval(approvals: string, name: LayerName, hash: string, layer: Layer): void {
  writePrivateFile(join(approvals, `${name}-${hash}.json`), JSON.stringify({ format, layer }));
}

/** Every layer that was ever approved in this directory. Switching branches can bring any of them back into force. */
export function listApprovals(approvals: string): Layer[] {
  return listDirectory(approvals).flatMap((file) => {
    const [, name, hash] = /^(repository|local|user)-(\w+)\.json$/.exec(file) ?? [];
    return (hash && readApproval(approvals, name as LayerName, hash)) || [];
  });
}

/** The hash that was last in force for a directory's file; without a directory, the one last approved in the clone. */
export function readInForce(approvals: string, layer: LayerName, directory?: string): string | undefined {
  return readTextIfPresent(inForcePath(approvals, layer, directory));
}

export function writeInForce(
  approvals: string,
  layer: LayerName,
  directory: string | undefined,
  hash: string | undefined,
): void {
  if (hash) writePrivateFile(inForcePath(approvals, layer, directory), hash);
  else rmSync(inForcePath(approvals, layer, directory), { force: true });
}

function inForcePath(approvals: string, layer: LayerName, directory: string | undefined): string {
  return join(approvals, `${layer}.${directory === undefined || layer === 'user' ? 'latest' : hashedName(directory)}`);
}
