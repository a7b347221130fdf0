import { basename, join, resolve } from 'node:path';
import { readRegularFile } from '../../system/files.ts';
import { readCommandLine } from '../../system/process/command-line.ts';
import { readProcess } from '../../system/process/processes.ts';
import type { Launch, LaunchContext, McpDiscovery, McpServer, McpSources } from '../contracts/mcp.ts';
import type { Provider } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { type FlagTable, listFlagValues, readLaunchFlags, renderFlags } from '../shared/launch-flags.ts';
import { readServers } from '../shared/mcp-servers.ts';
import { parseSettingsIfValid, readSettingsIfValid } from '../shared/read-settings.ts';
import { readConfiguredServers } from './mcp-config.ts';
import { parseListing } from './mcp-listing.ts';
import { toolPrefix } from './tool-prefix.ts';

const replayedFlags: FlagTable = {
  '--settings': 'one',
  '--setting-sources': 'one',
  '--plugin-dir': 'one',
  '--bare': 'none',
};
// `claude mcp list` ignores these.
const notedFlags: FlagTable = { '--mcp-config': 'many', '--strict-mcp-config': 'none', '--safe-mode': 'none' };
// Their values are free text, which may look like a flag.
const textFlags: FlagTable = {
  '--system-prompt': 'one',
  '--append-system-prompt': 'one',
  '--name': 'one',
  '-n': 'one',
};

export function createMcpDiscovery(provider: Provider): McpDiscovery {
  return {
    readLaunch: () => readLaunch(provider),
    findSources,
    toolPrefix,
  };
}

function readLaunch({ isOwnProcess, sessionDirectory }: Provider): LaunchContext {
  const directory = sessionDirectory();
  const agent = readProcess(Number(process.env.CLAUDE_PID));
  const commandLine = agent && readCommandLine(agent);
  if (!commandLine) return { directory, flags: [] };
  const flags = readLaunchFlags(commandLine, { ...replayedFlags, ...notedFlags, ...textFlags });
  if (!flags) return 'unreplayable';
  // The native installer names the file after its version. Any other executable may be an interpreter.
  const { executable } = commandLine;
  const isClaude = isOwnProcess(basename(executable)) || executable.includes('/claude/versions/');
  return {
    directory,
    executable: isClaude ? executable : undefined,
    flags: flags.filter(([name]) => !(name in textFlags)),
  };
}

function findSources({ directory, executable = 'claude', flags }: Launch): McpSources {
  const has = (flag: string): boolean => flags.some(([name]) => name === flag);
  if (has('--safe-mode')) return {};
  const configs = listFlagValues(flags, '--mcp-config').map((value) =>
    parseSettingsIfValid(isInline(value) ? value : readRegularFile(resolve(directory, value))),
  );
  // A config that can no longer be read may have replaced any server that was defined before it.
  const lastLost = configs.lastIndexOf(undefined);
  const given = configs.slice(lastLost + 1).flatMap((config) => readServers(config?.mcpServers));
  const plugins = listFlagValues(flags, '--plugin-dir').map((path) => resolve(directory, path));
  if (lastLost >= 0 || has('--strict-mcp-config') || (has('--bare') && plugins.length === 0)) return { given };

  const replayed = flags.filter(([name]) => name in replayedFlags);
  const settings = listFlagValues(flags, '--settings').filter((value) => !isInline(value));
  // Even with --bare, `claude mcp list` shows every server.
  const isLoaded = ({ plugin }: McpServer): boolean =>
    !has('--bare') || plugins.some((path) => readPluginName(path) === plugin);
  return {
    given,
    readConfigured: replayed.length === 0 ? () => readConfiguredServers(directory) : undefined,
    probe: {
      program: executable,
      args: [...renderFlags(replayed), 'mcp', 'list'],
      env: { CLAUDE_EFFORT: undefined, CLAUDE_CODE_CHILD_NOTES_DIR: undefined },
      files: [
        ...settings.map((path) => resolve(directory, path)),
        ...plugins.flatMap((path) => [manifestPath(path), join(path, '.mcp.json')]),
      ],
      parse: (output) => parseListing(output, readConfiguredServers(directory)).filter(isLoaded),
    },
  };
}

function isInline(value: string): boolean {
  return value.trimStart().startsWith('{');
}

function readPluginName(plugin: string): string {
  return readStrings(readSettingsIfValid(manifestPath(plugin)), 'name')[0] ?? basename(plugin, '.zip');
}

function manifestPath(plugin: string): string {
  return join(plugin, '.claude-plugin', 'plugin.json');
}
