import { join } from 'node:path';
import { findWorktree } from '../../git/workspace.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import type { McpDiscovery, McpServer } from '../contracts/mcp.ts';
import type { SetupRequest } from '../contracts/setup.ts';
import { setJsonMcpEntry } from '../shared/mcp-entry.ts';
import { readServers } from '../shared/mcp-servers.ts';
import { readSettingsIfValid } from '../shared/read-settings.ts';
import { kimiHome } from './home.ts';

const projectFile = '.kimi-code/mcp.json';

// No flag adds a server, and hooks run where Kimi was started.
export const mcpDiscovery: McpDiscovery = {
  readLaunch: () => ({ directory: process.cwd(), flags: [] }),
  findSources: ({ directory }) => ({ readConfigured: () => readConfiguredServers(directory) }),
  toolPrefix: (server) => `mcp__${server.replace(/[^\w-]/g, '_').replace(/_+/g, '_')}__`,
};

export function registerMcpServer({ workspace, mcp }: SetupRequest, files: PlannedFiles): string[] {
  return setJsonMcpEntry(files, workspace ? join(workspace.root, projectFile) : userFile(), ['mcpServers'], mcp);
}

/** Reads the servers in Kimi's files, weakest first. */
function readConfiguredServers(directory: string): McpServer[] {
  const paths = [
    userFile(),
    join(findWorktree(directory)?.root ?? directory, '.mcp.json'),
    join(directory, projectFile),
  ];
  return paths.flatMap((path) => readServers(readSettingsIfValid(path)?.mcpServers));
}

function userFile(): string {
  return join(kimiHome(), 'mcp.json');
}
