// Codex skips a hook unless the user's config.toml holds its hash.

import type { Workspace } from '../../git/workspace.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import {
  editTomlFile,
  readTable,
  removeTable,
  renameTable,
  setTableValue,
  type TomlTable,
} from '../../system/edit/toml-edit.ts';
import { type HookGroup, isOurHandler, type PlacedHandler, parseHandlers } from '../shared/hook-groups.ts';
import { userConfigPath } from './home.ts';
import { trustHash, trustKey } from './trust-hash.ts';

export interface HooksFileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/**
 * Trusts the entries that hash like one of `trusted`, forgets ours that are gone, and carries other people's
 * trust along when their entries move up. Returns how many entries were not trusted before.
 */
export function updateTrust(files: PlannedFiles, change: HooksFileChange, trusted: readonly HookGroup[]): number {
  const { path } = change;
  const [before, after] = [parseHandlers(path, change.before), parseHandlers(path, change.after)];
  const tableOf = (placed: PlacedHandler): string[] => ['hooks', 'state', trustKey(path, placed)];
  const ownKeys = after.filter(isOurHandler).map((placed) => trustKey(path, placed));
  const othersAfter = after.filter((placed) => !isOurHandler(placed));
  const hashes = trusted.map(trustHash);
  const isTrusted = (placed: PlacedHandler): boolean =>
    placed.matcher === undefined && hashes.includes(trustHash(placed));
  let newlyTrusted = 0;
  editTomlFile(files, userConfigPath(), (document) => {
    for (const placed of before.filter(isOurHandler).reverse()) {
      if (!ownKeys.includes(trustKey(path, placed))) removeTable(document, tableOf(placed));
    }
    for (const [index, placed] of before.filter((each) => !isOurHandler(each)).entries()) {
      renameTable(document, tableOf(placed), tableOf(othersAfter[index] ?? placed));
    }
    for (const placed of after.filter(isTrusted)) {
      if (readTable(document.data, tableOf(placed))?.trusted_hash === trustHash(placed)) continue;
      setTableValue(document, tableOf(placed), 'trusted_hash', trustHash(placed));
      newlyTrusted++;
    }
  });
  return newlyTrusted;
}

export function isFolderTrusted(config: TomlTable, { root, mainRoot }: Workspace): boolean {
  return [root, mainRoot].some((folder) => readTable(config, ['projects', folder])?.trust_level === 'trusted');
}

/**
 * Finds a top-level key that Codex does not know. Any such key, even `$schema`, makes it ignore the whole hooks file.
 */
export function findStrayKey(text: string | undefined): string | undefined {
  return Object.keys(JSON.parse(text?.trim() || '{}')).find((key) => key !== 'hooks' && key !== 'description');
}
