import { join } from 'node:path';
import type { ProviderSetup, SetupRequest } from '../contracts/setup.ts';
import { type Provider, timeoutSecondsOf } from '../provider.ts';
import { renderEntryCommand } from '../shared/entry-command.ts';
import { setHookGroups } from '../shared/hook-groups.ts';
import { mcpEntry, setJsonMcpEntry } from '../shared/mcp-entry.ts';
import { renderToolPattern } from '../shared/tool-names.ts';
import { diagnose } from './diagnose.ts';
import { geminiHome } from './home.ts';
import { entryName, setDisabledOnWindows } from './windows.ts';

// On GitHub Actions it gives a hook only the variables that its entry names. Without these we would find no config.
const ownVariables = [
  'AGENTHOOKS',
  'AGENTHOOKS_DEPTH',
  'AGENTHOOKS_DISPATCH',
  'AGENTHOOKS_HOME',
  'AGENTHOOKS_RUNNING',
  'AGENTHOOKS_SKIP',
  'AGENTHOOKS_WARM',
  'XDG_CONFIG_HOME',
  'XDG_STATE_HOME',
];

export function createSetup(provider: Provider): ProviderSetup {
  return {
    useSigns: ['tmp/*/chats', 'oauth_creds.json'],
    projectSigns: ['.gemini', 'GEMINI.md'],
    projectFile: '.gemini/settings.json',
    missesSubdirectories: true,
    fixedEntries: false,
    diagnose,
    configure(request, files) {
      const groups = request.subscriptions.map(({ native, tools }) => ({
        native,
        matcher: tools && renderToolPattern(tools),
        handler: {
          name: entryName,
          type: 'command',
          command: deferExpansion(renderEntryCommand(provider, native, request.scope)),
          timeout: timeoutSecondsOf(provider, native) * 1000,
          env: Object.fromEntries(ownVariables.map((name) => [name, `\${${name}:-}`])),
        },
      }));
      const path = settingsPath(request);
      const before = files.read(path);
      setHookGroups(files, path, groups, true);
      if (request.workspace) setDisabledOnWindows(files, path, groups.length > 0);
      const isNews = request.workspace && groups.length > 0 && files.read(path) !== before;
      return isNews ? ['It reads hooks when it starts, and only in a folder that you trust.'] : [];
    },
    registerMcpServer(request, files) {
      const entry = { ...mcpEntry, args: mcpEntry.args.map(deferExpansion) };
      return setJsonMcpEntry(files, settingsPath(request), ['mcpServers'], request.mcp, { entry, comments: true });
    },
  };
}

function settingsPath({ workspace }: SetupRequest): string {
  return join(workspace ? join(workspace.root, '.gemini') : geminiHome(), 'settings.json');
}

/**
 * Rewrites a command's variables into the forms that Gemini leaves to the shell: `${NAME-}` and `${NAME:=default}`. It
 * pastes the values of `$NAME` and `${NAME:-default}` into the text when it loads the settings, where a quote in a path
 * would become shell syntax.
 */
function deferExpansion(command: string): string {
  return command.replaceAll(':-', ':=').replace(/\$(\w+)/g, '${$1-}');
}
