import { join } from 'node:path';
import type { ProviderSetup, SetupRequest } from '../contracts/setup.ts';
import { type Provider, timeoutSecondsOf } from '../provider.ts';
import { renderEntryCommand, renderWakeCommand, renderWindowsCommand } from '../shared/entry-command.ts';
import { setHookGroups } from '../shared/hook-groups.ts';
import { diagnose } from './diagnose.ts';
import { claudeHome } from './home.ts';
import { renderMatcher } from './matcher.ts';
import { registerMcpServer } from './mcp-registration.ts';

const projectFile = '.claude/settings.json';
const localFile = '.claude/settings.local.json';

export function createSetup(provider: Provider): ProviderSetup {
  return {
    useSigns: ['projects/*', 'history.jsonl', '.credentials.json'],
    projectSigns: ['.claude', 'CLAUDE.md'],
    projectFile,
    localFile,
    missesSubdirectories: true,
    fixedEntries: false,
    registerMcpServer,
    diagnose,
    configure(request, files) {
      const groups = request.subscriptions.map(({ native, tools }) => ({
        native,
        matcher: renderMatcher(provider, { native, tools }, request.committed),
        handler: {
          type: 'command',
          command: renderEntryCommand(provider, native, request.scope),
          // Claude ignores this key. Copilot runs these entries too, and denies a tool when one fails.
          ...renderWindowsCommand('powershell', request.scope),
          timeout: timeoutSecondsOf(provider, native),
        },
      }));
      const waiters = groups
        .filter((_, index) => request.subscriptions[index]?.wakes)
        .map(({ native, handler }) => ({
          native,
          handler: { ...handler, command: renderWakeCommand(provider, native, request.scope), asyncRewake: true },
        }));
      setHookGroups(files, settingsPath(request), [...groups, ...waiters]);
      return [];
    },
  };
}

function settingsPath({ scope, workspace }: SetupRequest): string {
  if (!workspace) return join(claudeHome(), 'settings.json');
  return join(workspace.root, scope === 'local' ? localFile : projectFile);
}
