import { basename, join, resolve } from 'node:path';
import { findWorktree } from '../../git/workspace.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { readRegularFile } from '../../system/files.ts';
import { homeDirectory } from '../../system/paths.ts';
import { readCommandLine } from '../../system/process/command-line.ts';
import { ancestors } from '../../system/process/processes.ts';
import type { Launch, LaunchContext, McpDiscovery, McpServer, McpSources } from '../contracts/mcp.ts';
import type { SetupRequest } from '../contracts/setup.ts';
import type { Provider } from '../provider.ts';
import { listFlagValues, readLaunchFlags } from '../shared/launch-flags.ts';
import { mayHoldMcpEntry, setJsonMcpEntry } from '../shared/mcp-entry.ts';
import { readServers } from '../shared/mcp-servers.ts';
import { parseSettingsIfValid } from '../shared/read-settings.ts';
import { copilotHome } from './home.ts';

const configFlag = '--additional-mcp-config';
const builtInServers: McpServer[] = [{ name: 'github-mcp-server' }];
// In one directory, Copilot reads only the first of these that exists.
const sharedFile = '.mcp.json';
const ownFile = '.github/mcp.json';

export function createMcpDiscovery(provider: Provider): McpDiscovery {
  return {
    readLaunch: () => readLaunch(provider),
    findSources,
    toolPrefix: (server) => `${server.replace(/[^\w-]/g, '-')}-`,
  };
}

export function registerMcpServer({ workspace, mcp }: SetupRequest, files: PlannedFiles): string[] {
  if (!workspace) return setJsonMcpEntry(files, userFile(), ['mcpServers'], mcp);
  const notes = setJsonMcpEntry(files, join(workspace.root, ownFile), ['mcpServers'], mcp);
  const shared = join(workspace.root, sharedFile);
  const isHidden = mcp && files.read(shared) !== undefined && !mayHoldMcpEntry(files, shared);
  return isHidden
    ? [
        ...notes,
        `It ignores ${ownFile} beside a ${sharedFile}, so it has the job tools only if that file lists them too.`,
      ]
    : notes;
}

function readLaunch({ isOwnProcess, sessionDirectory }: Provider): LaunchContext {
  const directory = sessionDirectory();
  for (const ancestor of ancestors()) {
    // On Linux the process bears the name of its main thread.
    const commandLine = readCommandLine(ancestor);
    if (!commandLine || !isOwnProcess(basename(commandLine.executable))) continue;
    const flags = readLaunchFlags(commandLine, { [configFlag]: 'one' });
    return flags ? { directory, flags } : 'unreplayable';
  }
  return { directory, flags: [] };
}

function findSources({ directory, flags }: Launch): McpSources {
  const configs = listFlagValues(flags, configFlag).map((value) =>
    value.startsWith('@')
      ? readRegularFile(resolve(directory, value.slice(1).replace(/^~(?=\/)/, homeDirectory)))
      : value,
  );
  // A config that can no longer be read may have replaced any server.
  if (configs.includes(undefined)) return {};
  const readProject = (root: string): string | undefined =>
    readRegularFile(join(root, sharedFile)) ?? readRegularFile(join(root, ownFile));
  return {
    // All in one list, since a name such as `a-b-c` goes to the longest server name from any source.
    readConfigured: () => [
      ...builtInServers,
      ...[readRegularFile(userFile()), readProject(findWorktree(directory)?.root ?? directory), ...configs].flatMap(
        (text) => readServers(parseSettingsIfValid(text)?.mcpServers),
      ),
    ],
  };
}

function userFile(): string {
  return join(copilotHome(), 'mcp-config.json');
}
