import { join, resolve } from 'node:path';
import { displayPath, homeDirectory } from '../../system/paths.ts';
import type { ProviderSetup, SetupRequest } from '../contracts/setup.ts';
import type { Provider } from '../provider.ts';
import { opencodeHome } from './home.ts';
import { registerMcpServer } from './mcp-registration.ts';
import { pluginHeading, renderPlugin } from './plugin-text.ts';

export function createSetup(provider: Provider): ProviderSetup {
  return {
    dataDirectory,
    useSigns: ['opencode*.db', 'auth.json'],
    projectSigns: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    projectFile: '.opencode/plugins/agenthooks.js',
    fixedEntries: false,
    configure(request, files) {
      const path = join(settingsDirectory(request), 'plugins', 'agenthooks.js');
      const isWanted = request.subscriptions.length > 0;
      files.edit(path, (text) => {
        if (text === undefined || text.startsWith(pluginHeading)) {
          return isWanted ? renderPlugin(provider, request.subscriptions) : undefined;
        }
        if (!isWanted) return text;
        throw new Error(`${displayPath(path)} is not our plugin, and is left as it is. Give it another name.`);
      });
      return [];
    },
    registerMcpServer: (request, files) => registerMcpServer(files, settingsDirectory(request), request.mcp),
  };
}

function dataDirectory(): string {
  return resolve(process.env.XDG_DATA_HOME || join(homeDirectory(), '.local', 'share'), 'opencode');
}

function settingsDirectory({ workspace }: SetupRequest): string {
  return workspace ? join(workspace.root, '.opencode') : opencodeHome();
}
