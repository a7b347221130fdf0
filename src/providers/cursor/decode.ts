import type { Tool } from '../../protocol/event.ts';
import { readFileIfPresent } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { classifyTool, namesFiles } from '../shared/tool-names.ts';
import { hooksPath } from './paths.ts';

const mcpPrefix = 'MCP:';

export const tools = {
  shell: ['Shell'],
  read: ['Read'],
  edit: ['Delete', 'Write'],
  search: ['Glob', 'Grep'],
  fetch: ['WebFetch', 'WebSearch'],
  agent: ['Task'],
  mcp: [`${mcpPrefix}*`],
} satisfies Provider['tools'];

// The events that stand for one tool do not name it.
const impliedTools = new Map([
  ['beforeShellExecution', 'Shell'],
  ['afterShellExecution', 'Shell'],
  ['beforeReadFile', 'Read'],
  ['afterFileEdit', 'Write'],
]);

export function decode(raw: unknown, subscribed: string | undefined): ProviderCall {
  const payload: Record<string, unknown> = Object(raw);
  const read = (...keys: string[]): string | undefined => readStrings(payload, ...keys)[0];
  const sessionId = read('parent_conversation_id', 'conversation_id', 'session_id');
  if (!sessionId) throw new Error('expected a JSON object with a conversation_id');
  const native = read('hook_event_name') ?? subscribed;
  if (!native) throw new Error('it has no hook_event_name');
  const [root] = readStrings(payload.workspace_roots, '0');
  const tool = decodeTool(payload, native);
  // A subagent's stop has no id, so its type has to pair it with its start.
  const type = native.startsWith('subagent') ? (read('subagent_type') ?? 'subagent') : undefined;
  const wasCutShort = type === undefined && (payload.status === 'aborted' || payload.status === 'error');
  return {
    native,
    sessionId,
    turnId: read('generation_id'),
    subagent: type ? { id: type, type } : undefined,
    cwd: read('cwd') ?? root ?? process.cwd(),
    paths: tool && namesFiles(tool) ? readStrings(tool.input, 'file_path', 'path') : [],
    tool,
    mcpServer: tool?.mcp && { name: tool.mcp.server, url: read('url'), command: read('command') },
    prompt: read('prompt'),
    continued: Number(payload.loop_count) > 0,
    endsTurn: wasCutShort,
    nativeOnly: wasCutShort || (native === 'preToolUse' && tool?.class === 'mcp' && hasMcpEntry(root)),
  };
}

function decodeTool(payload: Record<string, unknown>, native: string): Tool | undefined {
  const [given = impliedTools.get(native)] = readStrings(payload, 'tool_name');
  if (!given) return undefined;
  const name = native.endsWith('MCPExecution') && !given.startsWith(mcpPrefix) ? mcpPrefix + given : given;
  const toolClass = classifyTool(tools, name);
  const { command, file_path, edits } = payload;
  const input = impliedTools.has(native) ? { command, file_path, edits } : parseEmbedded(payload.tool_input);
  const [server = ''] = readStrings(payload, 'mcp_server_name');
  return {
    class: toolClass,
    name,
    id: readStrings(payload, 'tool_use_id')[0] ?? '',
    input,
    command: toolClass === 'shell' ? readStrings(input, 'command')[0] : undefined,
    output: parseEmbedded(payload.tool_output ?? payload.result_json) ?? payload.output ?? payload.error_message,
    mcp: toolClass === 'mcp' ? { server, tool: name.slice(mcpPrefix.length) } : undefined,
  };
}

/** Parses a value that is JSON inside a string, as some inputs and outputs are. Any other is returned as it is. */
function parseEmbedded(value: unknown): unknown {
  const parsed = typeof value === 'string' ? parseJson(value) : undefined;
  return parsed === undefined ? value : parsed;
}

/**
 * Whether we have an entry for `beforeMCPExecution`. An MCP call fires both that and `preToolUse`, which serves only
 * where there is none.
 */
function hasMcpEntry(root: string | undefined): boolean {
  return [hooksPath(root), hooksPath()].some((path) =>
    readFileIfPresent(path)?.includes('--provider cursor --event beforeMCPExecution'),
  );
}
