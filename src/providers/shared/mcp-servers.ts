// Reads MCP servers' definitions, from a provider's settings or its payloads.

import type { McpServer } from '../contracts/mcp.ts';
import { readStrings } from './fields.ts';

/** Reads a server from the shape that most providers share: `{url}` or `{command, args}`. */
export function readServer(name: string, definition: unknown): McpServer {
  const [url] = readStrings(definition, 'url');
  const [program] = readStrings(definition, 'command');
  if (program === undefined) return { name, url };
  const { args } = definition as { args?: unknown };
  return { name, command: [program, ...(Array.isArray(args) ? args.map(String) : [])] };
}

export function readServers(definitions: unknown): McpServer[] {
  return Object.entries(definitions ?? {}).map(([name, definition]) => readServer(name, definition));
}
