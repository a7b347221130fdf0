// Settings that an administrator puts on a machine, and that can keep an agent from running anyone else's hooks.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describeError } from '../../system/errors.ts';
import { decodeUtf8, readFileIfPresent } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import type { Diagnosis } from '../contracts/diagnosis.ts';
import { isEntryCommand } from './entry-command.ts';
import { dig } from './fields.ts';
import { parseSettingsOrThrow } from './read-settings.ts';

type Settings = Record<string, unknown>;

export interface SettingsFile {
  path: string;
  settings: Settings;
  /** The person cannot change it. */
  isManaged?: boolean;
  /** Why it counts as empty here, though the agent may read it. */
  unreadable?: string;
}

/** A key's value in the first file that has it. */
export interface Setting {
  file: SettingsFile;
  key: string;
  value: unknown;
}

/** Where macOS puts an application's configuration profiles: the person's, then the machine's. */
export function listProfiles(domain: string): string[] {
  const folders = [process.env.USER, '.'].filter((folder) => folder !== undefined);
  return folders.map((folder) => join('/Library/Managed Preferences', folder, `${domain}.plist`));
}

/** Reads those of the paths that exist. A property list reaches `parse` as JSON. */
export function readManagedFiles(
  paths: readonly string[],
  parse: (text: string, path: string) => Settings = parseSettingsOrThrow,
): SettingsFile[] {
  return paths
    .filter((path) => existsSync(path))
    .map((path) => {
      try {
        return { path, isManaged: true, settings: parse(readAsText(path), path) };
      } catch (error) {
        return { path, isManaged: true, settings: {}, unreadable: describeError(error) };
      }
    });
}

/**
 * Finds a setting in `files`, which has the strongest first. A key may be a dotted path, and several keys are spellings
 * of one.
 */
export function findSetting(files: readonly SettingsFile[], ...keys: string[]): Setting | undefined {
  return files
    .flatMap((file) => keys.map((key) => ({ file, key, value: dig(file.settings, ...key.split('.')) })))
    .find(({ value }) => value !== undefined);
}

/** The fix for a setting that must go. */
export function describeRemoval({ path, isManaged }: SettingsFile, what: string): string {
  return `${isManaged ? 'Ask your administrator to remove' : 'Remove'} ${what} ${displayPath(path)}`;
}

/**
 * Reports managed files that cannot be read, and a `restriction` that allows only managed hooks. Ours still run if they
 * are among those.
 */
export function checkManagedFiles(files: readonly SettingsFile[], restriction?: Setting): Diagnosis[] {
  const found: Diagnosis[] = files.flatMap(({ unreadable }) => {
    const problem = `Its managed settings may forbid our hooks, and cannot be read: ${unreadable}`;
    return unreadable ? { isBroken: false, problem, fix: 'Ask your administrator' } : [];
  });
  if (!restriction || files.some(({ settings }) => holdsOurEntry(settings.hooks))) return found;
  const problem = 'Its managed settings allow only managed hooks, so it skips ours in silence. Git hooks still run.';
  const fix = `${describeRemoval(restriction.file, `"${restriction.key}" from`)}, or to copy our entries there`;
  return [...found, { isBroken: true, problem, fix }];
}

/** Finds a setting that allows only managed hooks, for the providers that share Claude's keys. */
export function findHookRestriction(files: readonly SettingsFile[]): Setting | undefined {
  return ['allowManagedHooksOnly', 'strictPluginOnlyCustomization']
    .map((key) => findSetting(files, key))
    .find((setting) =>
      [setting?.value].flat().some((value) => value === true || value === 'true' || value === 'hooks'),
    );
}

function readAsText(path: string): string {
  if (path.endsWith('.plist')) return execaSync('plutil', ['-convert', 'json', '-o', '-', path]).stdout;
  return decodeUtf8(readFileIfPresent(path) ?? Buffer.alloc(0), path);
}

function holdsOurEntry(value: unknown): boolean {
  return typeof value === 'object' ? Object.values(value ?? {}).some(holdsOurEntry) : isEntryCommand(value);
}
