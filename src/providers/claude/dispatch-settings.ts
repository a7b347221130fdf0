import { join } from 'node:path';
import { readTextIfPresent, resolveRealPath } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';
import type { IsolatedPlace } from '../contracts/dispatch.ts';
import { isEntryCommand } from '../shared/entry-command.ts';
import { listProjectFolders } from '../shared/project-folders.ts';
import { parseSettingsIfValid } from '../shared/read-settings.ts';

interface Settings {
  permissions?: { deny?: unknown; ask?: unknown; disableBypassPermissionsMode?: unknown };
  hooks?: Record<string, unknown>;
  [key: string]: unknown;
}

const keptKeys = [
  ...['model', 'effortLevel', 'alwaysThinkingEnabled', 'availableModels', 'modelOverrides'],
  ...['env', 'forceLoginMethod', 'forceLoginOrgUUID', 'sandbox', 'cleanupPeriodDays'],
];
const helperKeys = ['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'gcpAuthRefresh', 'otelHeadersHelper'];

/**
 * The user's settings without their instructions: the model, the login, what is forbidden, and our own entries.
 * `standsForProject` is for a run that loads none of the project's settings, and must still obey what those forbid.
 */
export function renderJobSettings(place: IsolatedPlace, standsForProject: boolean): string {
  const { configDirectory, realHome, directory } = place;
  const user = readAsClaude(join(configDirectory, 'settings.json'));
  const readRules = (folder: string, kind: 'deny' | 'ask'): string[] =>
    ['settings.json', 'settings.local.json'].flatMap((name) =>
      listRules(readAsClaude(join(folder, '.claude', name)), kind),
    );
  const folders = listProjectFolders(directory);
  // Each rule with a relative path also gets a twin with an absolute one. A rule's `~/` is HOME and its `/` is the
  // settings' own directory, and a job moves both.
  const keepRules = (kind: 'deny' | 'ask'): string[] | undefined => {
    const personal = listRules(user, kind);
    const project = folders.flatMap((folder) => readRules(folder, kind));
    const own = standsForProject ? [...personal, ...project] : personal;
    const twins = [
      ...anchorRules([...personal, ...project], '~/', realHome),
      ...anchorRules(personal, '/', configDirectory),
      ...(standsForProject ? folders.flatMap((folder) => anchorRules(readRules(folder, kind), '/', folder)) : []),
    ];
    return own.length + twins.length > 0 ? [...new Set([...own, ...twins])] : undefined;
  };
  const { disableBypassPermissionsMode } = user.permissions ?? {};
  return JSON.stringify({
    ...Object.fromEntries(keptKeys.map((key) => [key, user[key]])),
    ...Object.fromEntries(helperKeys.map((key) => [key, withRealHome(user[key], realHome)])),
    permissions: { deny: keepRules('deny'), ask: keepRules('ask'), disableBypassPermissionsMode },
    hooks: keepOwnEntries(user),
    claudeMdExcludes: listHomeInstructions(resolveRealPath(realHome), directory),
  });
}

/** Reads a settings file as Claude does: one that is not strict JSON counts as empty. */
function readAsClaude(path: string): Settings {
  return parseSettingsIfValid(readTextIfPresent(path)) ?? {};
}

function listRules({ permissions }: Settings, kind: 'deny' | 'ask'): string[] {
  return [permissions?.[kind]].flat().filter((rule) => typeof rule === 'string');
}

function anchorRules(rules: readonly string[], prefix: string, base: string): string[] {
  return rules.flatMap((rule) => {
    const [, tool, path] = /^(Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\((?!\/\/)(.*)\)$/s.exec(rule) ?? [];
    return path?.startsWith(prefix) ? `${tool}(/${base}/${path.slice(prefix.length)})` : [];
  });
}

/**
 * Lists the instruction files in the real home, for the job to exclude. Claude reads the `.claude` of every directory
 * above its own, and the real home is usually one of them.
 */
function listHomeInstructions(home: string, directory: string): string[] | undefined {
  return isInside(home, directory) ? ['CLAUDE.md', 'rules/**'].map((name) => join(home, '.claude', name)) : undefined;
}

/**
 * Makes a helper command run with the real HOME. It often lives in a folder that the job's home leaves out, such as
 * `~/.claude/hooks`.
 */
function withRealHome(command: unknown, realHome: string): unknown {
  if (typeof command !== 'string' || !/~|\$\{?HOME\b/.test(command)) return command;
  return `export HOME=${quoteForShell(realHome)}; ${command}`;
}

function keepOwnEntries({ hooks }: Settings): Settings['hooks'] {
  const events = Object.entries(hooks ?? {}).flatMap(([native, groups]) => {
    const own = [groups].flat().flatMap((group) => {
      const handlers = [Object(group).hooks].flat().filter((handler) => isEntryCommand(handler?.command));
      return handlers.length > 0 ? { ...Object(group), hooks: handlers } : [];
    });
    return own.length > 0 ? [[native, own]] : [];
  });
  return events.length > 0 ? Object.fromEntries(events) : undefined;
}
