import { join } from 'node:path';
import { enclosingWorkspaces } from '../../git/workspace.ts';
import { displayPath } from '../../system/paths.ts';
import type { Checkup, Diagnosis } from '../contracts/diagnosis.ts';
import { dig } from '../shared/fields.ts';
import {
  checkManagedFiles,
  describeRemoval,
  findHookRestriction,
  findSetting,
  listProfiles,
  readManagedFiles,
} from '../shared/managed-settings.ts';
import { readSettings } from '../shared/read-settings.ts';
import { claudeHome } from './home.ts';
import { listManagedSettings } from './managed.ts';
import { stateFilePath } from './mcp-config.ts';

export function diagnose(checkup: Checkup): Diagnosis[] {
  const { root } = checkup.workspace;
  const shared = ['settings.local.json', 'settings.json'].map((name) => join(root, '.claude', name));
  const files = [...shared, join(claudeHome(), 'settings.json')].map((path) => ({
    path,
    settings: readSettings(path),
  }));
  const managed = readManagedFiles([...listProfiles('com.anthropic.claudecode'), ...listManagedSettings()]);
  const found = [
    ...files.flatMap(({ path, settings }) => checkShape(displayPath(path), settings)),
    ...checkManagedFiles(managed, findHookRestriction(managed)),
    ...checkFetchedSettings(),
  ];
  const switched = findSetting([...managed, ...files], 'disableAllHooks');
  if (switched?.value === true) {
    const fix = describeRemoval(switched.file, '"disableAllHooks" from');
    found.push({ isBroken: true, problem: 'All its hooks are switched off.', fix });
  }
  return [...found, ...checkTrust(checkup)];
}

/**
 * Checks Claude's copy of the settings that the organization's server last sent. It only warns, since they count only
 * under that login.
 */
function checkFetchedSettings(): Diagnosis[] {
  const fetched = readManagedFiles([join(claudeHome(), 'remote-settings.json')]);
  const switched = findSetting(fetched, 'disableAllHooks');
  const setting = switched?.value === true ? switched : findHookRestriction(fetched);
  if (!setting) return [];
  const problem = `Your organization's settings have "${setting.key}", so it skips our hooks while you are logged in there.`;
  return [{ isBroken: false, problem, fix: 'Ask your administrator' }];
}

/**
 * Checks the types of the keys that people edit by hand. Claude drops a whole file over one value of the wrong type.
 */
function checkShape(path: string, settings: Record<string, unknown>): Diagnosis[] {
  const isListOf = (value: unknown, fits: (item: unknown) => boolean): boolean =>
    value === undefined || (Array.isArray(value) && value.every(fits));
  const isType = (value: unknown, type: string): boolean => value === undefined || typeof value === type;
  const isHandler = (handler: unknown): boolean =>
    typeof dig(handler, 'type') === 'string' &&
    isType(dig(handler, 'command'), 'string') &&
    isType(dig(handler, 'timeout'), 'number');
  const isGroup = (group: unknown): boolean =>
    isType(dig(group, 'matcher'), 'string') && isListOf(dig(group, 'hooks') ?? null, isHandler);
  const checks = {
    model: isType(settings.model, 'string'),
    env: isType(settings.env, 'object'),
    disableAllHooks: isType(settings.disableAllHooks, 'boolean'),
    permissions:
      isType(settings.permissions, 'object') &&
      ['allow', 'ask', 'deny'].every((key) => isListOf(dig(settings.permissions, key), () => true)),
    'hooks.PreToolUse': isListOf(dig(settings, 'hooks', 'PreToolUse'), isGroup),
  };
  return Object.entries(checks)
    .filter(([, fits]) => !fits)
    .map(([key]) => ({
      isBroken: true,
      problem: `It ignores all of ${path}, because "${key}" has the wrong shape.`,
      fix: 'claude doctor',
    }));
}

function checkTrust({ workspace }: Checkup): Diagnosis[] {
  const projects = readSettings(stateFilePath()).projects;
  const folders = [workspace.mainRoot, ...enclosingWorkspaces(workspace.root).map(({ root }) => root)];
  if (folders.some((folder) => dig(projects, folder, 'hasTrustDialogAccepted') === true)) return [];
  // Only a warning, since Claude asks for trust when it starts, and `-p` runs hooks without it.
  const problem = 'You have not trusted this folder yet. An interactive session runs no hook until you do.';
  return [{ isBroken: false, isTrust: true, problem, fix: 'Start `claude` here, and accept' }];
}
