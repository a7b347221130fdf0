import type { McpCall } from '../protocol/event.ts';
import type { McpDiscovery, McpServer } from '../providers/contracts/mcp.ts';
import { type Endpoint, maskEndpoint } from './mask.ts';

/** All that is ever kept of a server. */
export interface KnownServer extends Endpoint {
  name: string;
  plugin?: string;
  /** What the provider puts before the names of this server's tools. */
  prefix: string;
}

/** Reduces servers to what may be stored, with secrets masked. Of two with one name, the later counts. */
export function describeServers(servers: readonly McpServer[], { toolPrefix }: McpDiscovery): KnownServer[] {
  return [...new Map(servers.map((server) => [server.name, server])).values()].map((server) => ({
    name: server.name,
    plugin: server.plugin,
    prefix: toolPrefix(server.name),
    ...maskEndpoint(server),
  }));
}

/** The servers with the name that the payload gives, or else with the longest prefix. More than one is a tie. */
export function findCandidates(
  servers: readonly KnownServer[],
  toolName: string,
  serverName: string | undefined,
): KnownServer[] {
  if (serverName !== undefined) return servers.filter(({ name }) => name === serverName);
  const matching = servers.filter(({ prefix }) => toolName.startsWith(prefix));
  const longest = Math.max(...matching.map(({ prefix }) => prefix.length));
  return matching.filter(({ prefix }) => prefix.length === longest);
}

export function describeCall({ name, prefix, url, command }: KnownServer, toolName: string, guess: McpCall): McpCall {
  return { server: name, tool: toolName.startsWith(prefix) ? toolName.slice(prefix.length) : guess.tool, url, command };
}
