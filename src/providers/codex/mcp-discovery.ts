import { join } from 'node:path';
import { readCommandLine } from '../../system/process/command-line.ts';
import { ancestors } from '../../system/process/processes.ts';
import type { Launch, LaunchContext, McpDiscovery, McpServer, McpSources } from '../contracts/mcp.ts';
import type { Provider } from '../provider.ts';
import { type FlagTable, listFlagValues, readLaunchFlags, renderFlags } from '../shared/launch-flags.ts';
import { readServer } from '../shared/mcp-servers.ts';
import { codexHome } from './home.ts';
import { readConfiguredServers } from './mcp-config.ts';

const searchedAncestors = 6;
const profileFlags = ['-p', '--profile'];
const flagTable: FlagTable = {
  '-p': 'one',
  '--profile': 'one',
  '-c': 'one',
  '--config': 'one',
  '--enable': 'one',
  '--disable': 'one',
  '--ignore-user-config': 'none',
};

export function createMcpDiscovery(provider: Provider): McpDiscovery {
  return {
    readLaunch: () => readLaunch(provider),
    findSources,
    toolPrefix: (server) => `mcp__${server.replace(/\W/g, '_')}__`,
  };
}

function readLaunch({ isOwnProcess, sessionDirectory }: Provider): LaunchContext {
  const directory = sessionDirectory();
  // Only the nearest counts: it may be the shared daemon, whose parent belongs to another session.
  const nearest = ancestors()
    .take(searchedAncestors)
    .find(({ name }) => isOwnProcess(name));
  const commandLine = nearest && readCommandLine(nearest);
  if (!commandLine) return { directory, flags: [] };
  const flags = readLaunchFlags(commandLine, flagTable);
  // `codex mcp list` rejects this flag.
  if (!flags || flags.some(([name]) => name === '--ignore-user-config')) return 'unreplayable';
  return { directory, executable: commandLine.executable, flags };
}

function findSources({ directory, executable, flags }: Launch): McpSources {
  const readConfigured = flags.length === 0 ? () => readConfiguredServers(directory) : undefined;
  if (!executable) return { readConfigured };
  // A profile may be named both before and after a subcommand, but only once in one place.
  const profile = flags.findLast(([name]) => profileFlags.includes(name));
  const replayed = flags.filter((flag) => flag === profile || !profileFlags.includes(flag[0]));
  return {
    readConfigured,
    probe: {
      program: executable,
      args: [...renderFlags(replayed), 'mcp', 'list', '--json'],
      // Each Codex process puts a temporary folder of its own on PATH.
      env: {
        PATH: process.env.PATH?.split(':')
          .filter((folder) => !folder.includes('/codex-arg0'))
          .join(':'),
      },
      files: listFlagValues(replayed, ...profileFlags).map((name) => join(codexHome(), `${name}.config.toml`)),
      parse: parseListing,
    },
  };
}

function parseListing(output: string): McpServer[] {
  const listing: { name: string; enabled?: boolean; transport: unknown }[] = JSON.parse(output);
  return listing.filter(({ enabled }) => enabled !== false).map(({ name, transport }) => readServer(name, transport));
}
