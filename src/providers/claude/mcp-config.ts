import { join, resolve } from 'node:path';
import { enclosingWorkspaces, findWorktree } from '../../git/workspace.ts';
import { homeDirectory } from '../../system/paths.ts';
import type { McpServer } from '../contracts/mcp.ts';
import { readServers } from '../shared/mcp-servers.ts';
import { readSettingsIfValid } from '../shared/read-settings.ts';

/**
 * Reads the servers in Claude's files, weakest first: the user's, each `.mcp.json` from the top down, then the person's
 * own for this project.
 */
export function readConfiguredServers(directory: string): McpServer[] {
  const state = readSettingsIfValid(stateFilePath());
  const projects = Object(state?.projects);
  const local = projects[findWorktree(directory)?.mainRoot ?? directory] ?? projects[directory];
  const shared = [...enclosingWorkspaces(directory)]
    .reverse()
    .map(({ root }) => readSettingsIfValid(join(root, '.mcp.json')));
  const disabled = [local?.disabledMcpServers].flat();
  return [state, ...shared, local]
    .flatMap((layer) => readServers(layer?.mcpServers))
    .filter(({ name }) => !disabled.includes(name));
}

/** Claude's own record of the person and their projects, which is not a settings file. */
export function stateFilePath(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || homeDirectory(), '.claude.json');
}
