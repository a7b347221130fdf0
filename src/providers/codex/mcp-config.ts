import { join } from 'node:path';
import { parse } from 'smol-toml';
import { findWorktree } from '../../git/workspace.ts';
import { readTable, type TomlTable } from '../../system/edit/toml-edit.ts';
import type { McpServer } from '../contracts/mcp.ts';
import { readServer } from '../shared/mcp-servers.ts';
import { listProjectFolders } from '../shared/project-folders.ts';
import { readSettingsIfValid } from '../shared/read-settings.ts';
import { projectConfigPath, userConfigPath } from './home.ts';

/**
 * Reads the enabled servers. Codex merges a server's keys across its layers: the user's, then a trusted project's from
 * its root down.
 */
export function readConfiguredServers(directory: string): McpServer[] {
  const user = readLayer(userConfigPath());
  const servers = new Map<string, TomlTable>();
  for (const layer of [user, ...listTrustedFolders(directory, user).map(projectConfigPath).map(readLayer)]) {
    for (const [name, keys] of Object.entries(layer.mcp_servers ?? {})) {
      servers.set(name, { ...servers.get(name), ...keys });
    }
  }
  return [...servers].filter(([, { enabled }]) => enabled !== false).map(([name, keys]) => readServer(name, keys));
}

export function readUserServerNames(home: string): string[] {
  return Object.keys(readLayer(join(home, 'config.toml')).mcp_servers ?? {});
}

function listTrustedFolders(directory: string, user: TomlTable): string[] {
  const { root, mainRoot } = findWorktree(directory) ?? { root: directory, mainRoot: directory };
  const trustOf = (folder: string): unknown => readTable(user, ['projects', folder])?.trust_level;
  return listProjectFolders(directory)
    .filter((folder) => (trustOf(folder) ?? trustOf(root) ?? trustOf(mainRoot)) === 'trusted')
    .reverse();
}

function readLayer(path: string): TomlTable {
  return readSettingsIfValid(path, parse) ?? {};
}
