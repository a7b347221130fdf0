import type { Tool } from '../../protocol/event.ts';
import { matchesWildcard } from '../../system/text.ts';

/** A selector is a class, a native name, or `mcp:<server>/<tool>`; names take wildcards. */
export function matchesTool(selector: string, tool: Tool): boolean {
  if (!selector.startsWith('mcp:')) return selector === tool.class || matchesWildcard(selector, tool.name);
  if (!tool.mcp) return false;
  const [server = '', name = '*'] = selector.slice('mcp:'.length).split(/\/(?=[^/]*$)/);
  return matchesMcpName(server, tool.mcp.server) && matchesMcpName(name, tool.mcp.tool);
}

/** Matches with all punctuation as `_`: providers rewrite MCP names that way, and one config must fit them all. */
function matchesMcpName(pattern: string, name: string): boolean {
  return matchesWildcard(pattern.replace(/[^\w*?]/g, '_'), name.replace(/\W/g, '_'));
}
