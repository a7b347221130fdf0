import { dirname, join } from 'node:path';
import { resolveRealPath } from '../../system/files.ts';
import { displayPath, isInside } from '../../system/paths.ts';
import type { Checkup, Diagnosis } from '../diagnosis.ts';
import { dig, readSettings } from '../read-settings.ts';

export function diagnose(checkup: Checkup, configDirectory: string): Diagnosis[] {
  const { root } = checkup.workspace;
  const files = [join(root, '.gemini'), configDirectory]
    .map((directory) => join(directory, 'settings.json'))
    .map((path) => ({ path: displayPath(path), settings: readSettings(path, true) }));
  const found: Diagnosis[] = [];
  const switched = files.find(({ settings }) => dig(settings, 'hooksConfig', 'enabled') !== undefined);
  if (switched && dig(switched.settings, 'hooksConfig', 'enabled') === false) {
    const fix = `Remove "hooksConfig.enabled" from ${switched.path}`;
    found.push({ isBroken: true, problem: 'All its hooks are switched off.', fix });
  }
  for (const { path, settings } of files) {
    if (![dig(settings, 'hooksConfig', 'disabled')].flat().includes('agenthooks')) continue;
    const fix = `Remove "agenthooks" from "hooksConfig.disabled" in ${path}`;
    found.push({ isBroken: true, problem: 'Our entries are switched off.', fix });
  }
  const checksTrust = dig(files[1]?.settings, 'security', 'folderTrust', 'enabled') !== false;
  if (checksTrust && !isTrusted(root, configDirectory)) {
    const problem = 'You have not trusted this folder, so it runs no hook here.';
    found.push({ isBroken: true, isTrust: true, problem, fix: 'Start `gemini` here, and trust the folder' });
  }
  return found;
}

/** The longest rule that covers the folder decides. */
function isTrusted(root: string, configDirectory: string): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  const rules = readSettings(GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(configDirectory, 'trustedFolders.json'), true);
  const [rule] = Object.entries(rules)
    .filter(([path, level]) => isInside(resolveRealPath(level === 'TRUST_PARENT' ? dirname(path) : path), root))
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}
