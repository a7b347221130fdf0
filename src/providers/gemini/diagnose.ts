import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { resolveRealPath } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import type { Checkup, Diagnosis } from '../contracts/diagnosis.ts';
import { dig } from '../shared/fields.ts';
import {
  checkManagedFiles,
  describeRemoval,
  findSetting,
  readManagedFiles,
  type SettingsFile,
} from '../shared/managed-settings.ts';
import { parseSettingsOrThrow, readSettings } from '../shared/read-settings.ts';
import { geminiHome } from './home.ts';

export function diagnose({ workspace: { root } }: Checkup): Diagnosis[] {
  const files = [join(root, '.gemini'), geminiHome()]
    .map((directory) => join(directory, 'settings.json'))
    .map((path) => ({ path, settings: readSettings(path, true) }));
  const { overrides, defaults } = readSystemSettings();
  const all = [...overrides, ...files, ...defaults];
  const found = checkManagedFiles(all);
  const switched = findSetting(all, 'hooksConfig.enabled');
  if (switched?.value === false) {
    const fix = describeRemoval(switched.file, '"hooksConfig.enabled" from');
    found.push({ isBroken: true, problem: 'All its hooks are switched off.', fix });
  }
  for (const file of all) {
    if (![dig(file.settings, 'hooksConfig', 'disabled')].flat().includes('agenthooks')) continue;
    const fix = describeRemoval(file, '"agenthooks" from "hooksConfig.disabled" in');
    found.push({ isBroken: true, problem: 'Our entries are switched off.', fix });
  }
  // A project cannot turn the trust check off, so its file does not count here.
  const checksTrust =
    findSetting([...overrides, ...files.slice(1), ...defaults], 'security.folderTrust.enabled')?.value !== false;
  if (checksTrust && !isTrusted(root)) {
    const problem = 'You have not trusted this folder, so it runs no hook here.';
    found.push({ isBroken: true, isTrust: true, problem, fix: 'Start `gemini` here, and trust the folder' });
  }
  return found;
}

/** An administrator's files: those that rank above the project's and the user's, and those below. */
function readSystemSettings(): Record<'overrides' | 'defaults', SettingsFile[]> {
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH: chosen, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: chosenDefaults } = process.env;
  const paths = chosen
    ? [chosen]
    : ['/etc/gemini-cli/settings.json', '/Library/Application Support/GeminiCli/settings.json'];
  const defaults = chosenDefaults ? [chosenDefaults] : paths.map((path) => join(dirname(path), 'system-defaults.json'));
  const read = (each: string[]): SettingsFile[] =>
    readManagedFiles(each.filter(isWritableOnlyByRoot), (text, path) => parseSettingsOrThrow(text, path, true));
  return { overrides: read(paths), defaults: read(defaults) };
}

/** Whether only root can change a file and the folders above it. Gemini ignores any other system file. */
function isWritableOnlyByRoot(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return (
    stats?.uid === 0 && (stats.mode & 0o022) === 0 && (dirname(path) === path || isWritableOnlyByRoot(dirname(path)))
  );
}

/** Whether Gemini trusts a folder. The longest rule that covers it decides. */
function isTrusted(root: string): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  const rules = readSettings(GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), 'trustedFolders.json'), true);
  const [rule] = Object.entries(rules)
    .filter(([path, level]) => isInside(resolveRealPath(level === 'TRUST_PARENT' ? dirname(path) : path), root))
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}
