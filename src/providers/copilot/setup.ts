import { join } from 'node:path';
import type { ProviderSetup } from '../contracts/setup.ts';
import { type Provider, timeoutSecondsOf } from '../provider.ts';
import { renderEntryCommand, renderWindowsCommand } from '../shared/entry-command.ts';
import { setHookLists } from '../shared/hook-lists.ts';
import { renderToolPattern } from '../shared/tool-names.ts';
import { diagnose, isFolderTrusted } from './diagnose.ts';
import { copilotHome } from './home.ts';
import { registerMcpServer } from './mcp.ts';

export function createSetup(provider: Provider): ProviderSetup {
  return {
    useSigns: ['session-state/*'],
    projectSigns: ['.github/copilot-instructions.md', '.github/copilot', '.github/hooks'],
    projectFile: '.github/hooks/agenthooks.json',
    fixedEntries: false,
    diagnose,
    registerMcpServer,
    configure({ scope, workspace, subscriptions }, files) {
      const hooks = subscriptions.map(({ native, tools }) => ({
        native,
        handler: {
          type: 'command',
          matcher: tools && renderToolPattern(tools),
          bash: renderEntryCommand(provider, native, scope),
          // Given one shell's command alone, Copilot runs it on every system, and denies a tool when it fails.
          ...renderWindowsCommand('powershell', scope),
          timeoutSec: timeoutSecondsOf(provider, native),
        },
      }));
      const directory = workspace ? join(workspace.root, '.github') : copilotHome();
      setHookLists(files, join(directory, 'hooks', 'agenthooks.json'), hooks);
      return workspace && hooks.length > 0 && !isFolderTrusted(workspace)
        ? ['It runs project hooks only in a folder that you trust, and asks when you start it here.']
        : [];
    },
  };
}
