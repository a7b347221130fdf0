import { join } from 'node:path';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import type { SetupRequest } from '../contracts/setup.ts';
import { setJsonMcpEntry } from '../shared/mcp-entry.ts';
import { stateFilePath } from './mcp-config.ts';

/** Plans adding or removing our MCP server. Approving it, and each of its tools, is left to the person. */
export function registerMcpServer({ scope, workspace, mcp }: SetupRequest, files: PlannedFiles): string[] {
  if (workspace && scope === 'project') {
    const path = join(workspace.root, '.mcp.json');
    const before = files.read(path);
    const notes = setJsonMcpEntry(files, path, ['mcpServers'], mcp);
    return mcp && files.read(path) !== before
      ? ['It asks you to approve the MCP server when you start it here.']
      : notes;
  }
  const path = stateFilePath();
  // The file comes to hold the person's account, so a new one is private.
  if (mcp) files.edit(path, (text) => text, 0o600);
  return setJsonMcpEntry(files, path, workspace ? ['projects', workspace.mainRoot, 'mcpServers'] : ['mcpServers'], mcp);
}
