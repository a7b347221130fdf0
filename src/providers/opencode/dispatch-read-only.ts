import { globSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { readRegularFile } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import type { AgentRun } from '../contracts/dispatch.ts';
import { listProjectFolders } from '../shared/project-folders.ts';
import { readSettingsIfValid } from '../shared/read-settings.ts';
import { isOurPlugin } from './plugin-text.ts';

// Every MCP tool has an underscore in its name.
const deniedTools = ['edit', 'bash', 'task', 'webfetch', 'websearch', 'codesearch', 'lsp', '*_*'];

/** The rules of our read-only agent. The project's settings are not loaded, so the reads that they forbid are repeated. */
export function listReadOnlyRules({ directory }: AgentRun): Record<string, unknown> {
  const forbidden = readProjectSettings(directory).flatMap(({ settings }) => {
    const { read } = Object(settings.permission);
    return Object.entries(typeof read === 'string' ? { '*': read } : Object(read)).filter(
      ([, rule]) => rule !== 'allow',
    );
  });
  // In its settings `{file:…}` would bring in a file.
  const read = Object.fromEntries(forbidden.map(([pattern]) => [pattern.replaceAll('{', '?'), 'deny']));
  return { ...Object.fromEntries(deniedTools.map((name) => [name, 'deny'])), read };
}

/** OpenCode imports a project's plugins whatever it is told, even with `--pure`. So it throws if there is any but ours. */
export function checkNoProjectPlugins({ directory }: AgentRun): void {
  const files = listProjectFolders(directory)
    .flatMap((cwd) => globSync('.opencode/{plugin,plugins}/{*,.*}.{js,ts}', { cwd }).map((path) => join(cwd, path)))
    .filter((path) => !isOurPlugin(readRegularFile(path) ?? ''));
  const lists = readProjectSettings(directory).filter(
    ({ settings }) => [settings.plugin ?? [], settings.plugins ?? []].flat().length > 0,
  );
  const [path] = [...files, ...lists.map((list) => list.path)];
  if (path === undefined) return;
  const remedy = path.endsWith('/agenthooks.js') ? 'Run `agenthooks install` to renew it.' : 'Use another agent.';
  throw new Error(
    `OpenCode cannot be made read-only here: it would run the plugin code that ${displayPath(path)} brings. ${remedy}`,
  );
}

function readProjectSettings(directory: string): { path: string; settings: Record<string, unknown> }[] {
  return listProjectFolders(directory)
    .flatMap((folder) => [folder, join(folder, '.opencode')])
    .flatMap((folder) => ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)))
    .map((path) => ({ path, settings: readSettingsIfValid(path, parse) ?? {} }));
}
