import type { McpServer } from '../contracts/mcp.ts';

// `NAME: TARGET - ✔ Status`. A target may itself hold " - ", and a status may quote a secret.
const linePattern = /^(.+?): (.*?) - (?:\P{ASCII}+|[-!]) ([A-Z]\w*)/u;

/**
 * Reads `claude mcp list`, whose `--json` form leaves out commands. A server that awaits approval counts, since
 * `claude -p` starts it unasked. The listing joins arguments with spaces, so they come from `configured` where it agrees.
 */
export function parseListing(output: string, configured: readonly McpServer[]): McpServer[] {
  const lines = process.getBuiltinModule('node:util').stripVTControlCharacters(output).split('\n');
  const rows = lines.map((line) => linePattern.exec(line)).filter((row) => row !== null);
  if (rows.length === 0 && !output.includes('No MCP servers')) throw new Error('not a listing');
  return rows.flatMap(([, name = '', target = '', status]): McpServer | [] => {
    if (status === 'Disabled' || status === 'Rejected') return [];
    const plugin = /^plugin:([^:]+):/.exec(name)?.[1];
    const url = /^(\S+) \((?:HTTP|SSE|WS)\)$/.exec(target)?.[1] ?? /^\w+:\/\/\S+$/.exec(target)?.[0];
    if (url) return { name, plugin, url };
    const words = configured.findLast((server) => server.name === name)?.command;
    const agrees = Array.isArray(words) && squeeze(words.join(' ')) === squeeze(target);
    return { name, plugin, command: agrees ? words : target };
  });
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
