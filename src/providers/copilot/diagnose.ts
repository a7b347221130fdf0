import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Workspace } from '../../git/workspace.ts';
import { displayPath, isInside } from '../../system/paths.ts';
import type { Checkup, Diagnosis } from '../contracts/diagnosis.ts';
import { checkManagedFiles, findHookRestriction, listProfiles, readManagedFiles } from '../shared/managed-settings.ts';
import { readSettings, readSettingsIfValid } from '../shared/read-settings.ts';
import { copilotHome } from './home.ts';

const managedSettings = ['/etc/github-copilot', '/Library/Application Support/GitHubCopilot'].map((directory) =>
  join(directory, 'managed-settings.json'),
);

export function diagnose({ workspace }: Checkup): Diagnosis[] {
  const shared = ['settings.local.json', 'settings.json'].map((name) => join(workspace.root, '.github/copilot', name));
  const switchedOff = [...shared, join(copilotHome(), 'settings.json')]
    .filter((path) => readSettings(path, true).disableAllHooks === true)
    .map((path) => ({
      isBroken: true,
      problem: 'Its hooks are switched off.',
      fix: `Remove "disableAllHooks" from ${displayPath(path)}`,
    }));
  const managed = readManagedFiles([...listProfiles('com.github.copilot'), ...managedSettings]);
  const found = [...switchedOff, ...checkManagedFiles(managed, findHookRestriction(managed))];
  if (isFolderTrusted(workspace)) return found;
  const problem = 'You have not trusted this folder, so it skips the project hooks in silence.';
  return [
    ...found,
    { isBroken: true, isTrust: true, problem, fix: 'Start `copilot` here, and trust the folder for future sessions' },
  ];
}

export function isFolderTrusted({ root }: Workspace): boolean {
  const config = readSettingsIfValid(join(copilotHome(), 'config.json'), parse);
  return [config?.trustedFolders].flat().some((folder) => typeof folder === 'string' && isInside(folder, root));
}
