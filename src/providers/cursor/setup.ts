import { join } from 'node:path';
import type { ProviderSetup, Subscription } from '../contracts/setup.ts';
import { type Provider, timeoutSecondsOf } from '../provider.ts';
import { renderEntryCommand } from '../shared/entry-command.ts';
import { setHookLists } from '../shared/hook-lists.ts';
import { setJsonMcpEntry } from '../shared/mcp-entry.ts';
import { classifyTool, renderToolPattern } from '../shared/tool-names.ts';
import { diagnose } from './diagnose.ts';
import { cursorDirectory, hooksPath } from './paths.ts';

export function createSetup(provider: Provider): ProviderSetup {
  return {
    useSigns: ['chats/*', 'projects/*'],
    projectSigns: ['.cursor', '.cursorrules'],
    projectFile: '.cursor/hooks.json',
    missesSubdirectories: true,
    fixedEntries: false,
    diagnose,
    registerMcpServer: ({ workspace, mcp }, files) =>
      setJsonMcpEntry(files, join(cursorDirectory(workspace?.root), 'mcp.json'), ['mcpServers'], mcp),
    configure({ scope, workspace, subscriptions }, files) {
      const hooks = subscriptions
        .flatMap((subscription) => narrowToMcp(provider, subscription))
        .map(({ native, tools }) => ({
          native,
          handler: {
            command: renderEntryCommand(provider, native, scope),
            matcher: tools && renderToolPattern(tools),
            timeout: timeoutSecondsOf(provider, native),
          },
        }));
      setHookLists(files, hooksPath(workspace?.root), hooks, true);
      return [];
    },
  };
}

/**
 * Keeps a subscription to `beforeMCPExecution` only if it may concern an MCP tool. It then covers all of them, since
 * that event spells their names its own way.
 */
function narrowToMcp(provider: Provider, { native, tools }: Subscription): Subscription[] {
  if (native !== 'beforeMCPExecution') return [{ native, tools }];
  const mayBeMcp = (name: string): boolean => classifyTool(provider.tools, name) === 'mcp' || /[*?]/.test(name);
  return (tools?.some(mayBeMcp) ?? true) ? [{ native }] : [];
}
