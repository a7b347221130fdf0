// Reading the files in which providers define MCP servers.
import { debugError } from '../../system/debug.ts';
import type { McpServer } from '../contracts/mcp.ts';
import { readStrings } from './tool-names.ts';

/**
 * Parses an agent's settings, and gives undefined if they do not parse. The parser's message is dropped, since it
 * quotes the text.
 */
export function parseSettings(
  text: string | undefined,
  parse: (text: string) => unknown = JSON.parse,
): Record<string, unknown> | undefined {
  try {
    return text === undefined ? undefined : Object(parse(text.replace(/^\uFEFF/, '')));
  } catch (error) {
    debugError("parsing an agent's settings", error);
    return undefined;
  }
}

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
