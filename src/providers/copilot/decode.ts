import type { Tool } from '../../protocol/event.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { listPatchPaths } from '../shared/patch-paths.ts';
import { classifyTool, namesFiles } from '../shared/tool-names.ts';
import { toOwnEventName, toOwnFields, toOwnToolName, toSharedToolName } from './dialects.ts';
import { isVsCodePayload, listVsCodePaths, vsCodeTools } from './vscode.ts';

export const tools: Provider['tools'] = {
  shell: ['bash', 'powershell'],
  read: ['view'],
  edit: ['apply_patch', 'create', 'edit', 'str_replace_editor'],
  search: ['glob', 'grep', 'rg'],
  fetch: ['web_fetch', 'web_search'],
  agent: ['task'],
  // `<server>-<tool>`, or `<server>/<tool>` in a permission request. No built-in tool's name has either mark.
  mcp: ['*-*', '*/*'],
};

export function decode(raw: unknown, subscribed: string | undefined): ProviderCall {
  const fields = toOwnFields(raw);
  const read = (...keys: string[]): string | undefined => readStrings(fields, ...keys)[0];
  // A subagent has a session id of its own, so its parent's is preferred.
  const sessionId = read('parentAgentId', 'sessionId');
  if (!sessionId) throw new Error('expected a JSON object with a sessionId');
  const named = read('hookEventName', 'hookName') ?? subscribed;
  if (!named) throw new Error('it does not name its event, so --event must');
  const native = toOwnEventName(named);
  const agentId = read('agentId');
  const subagent = agentId && agentId !== sessionId ? { id: agentId, type: read('agentType') ?? '' } : undefined;
  const isVsCode = isVsCodePayload(raw);
  const tool = decodeTool(fields, isVsCode);
  const prompt = read('prompt');
  const time = new Date(fields.timestamp as string | number).getTime();
  return {
    native,
    sessionId,
    subagent,
    cwd: read('cwd') ?? process.cwd(),
    paths: tool ? listPaths(tool) : [],
    tool,
    // A permission request marks where the server's name ends.
    mcpServer: tool?.mcp && tool.name.includes('/') ? { name: tool.mcp.server } : undefined,
    prompt,
    injected: prompt?.startsWith('<system_notification>'),
    continued: fields.stopHookActive === true,
    // A subagent's end fires this as well as subagentStop.
    nativeOnly: native === 'agentStop' && subagent !== undefined,
    // The tool's input is no part of it, since each entry gets that as the one before has rewritten it.
    fingerprint: [sessionId, agentId, native, time, tool && (tool.id || toSharedToolName(tool.name))].join(' '),
    sharesFingerprint: tool?.id === '',
    replyAs: isVsCode ? read('hookEventName') : undefined,
  };
}

function decodeTool(fields: Record<string, unknown>, isVsCode: boolean): Tool | undefined {
  const [given] = readStrings(fields, 'toolName');
  if (!given) return undefined;
  const input = fields.toolArgs ?? fields.toolInput;
  const name = toOwnToolName(given, input);
  const toolClass = classifyTool(isVsCode ? vsCodeTools : tools, name);
  const mcpName = isVsCode
    ? /^mcp_([^_]*)_(.*)$/s.exec(name)
    : (/^([^/]*)\/(.*)$/s.exec(name) ?? /^([^-]*)-(.*)$/s.exec(name));
  const [, server = '', tool = ''] = mcpName ?? [];
  return {
    class: toolClass,
    name,
    id: readStrings(fields, 'toolUseId')[0] ?? '',
    input,
    command: toolClass === 'shell' ? readStrings(input, 'command')[0] : undefined,
    output: toOwnFields(fields.toolResult).textResultForLlm ?? fields.toolResponse ?? fields.error,
    mcp: toolClass === 'mcp' ? { server, tool } : undefined,
  };
}

function listPaths(tool: Tool): string[] {
  const { name, input } = tool;
  if (name === 'apply_patch') {
    return (typeof input === 'string' ? [input] : readStrings(input, 'input', 'patch')).flatMap(listPatchPaths);
  }
  if (!namesFiles(tool)) return [];
  const searched = [Object(input).paths].flat().filter((path) => typeof path === 'string');
  return [...readStrings(input, 'path', 'file_path'), ...searched, ...listVsCodePaths(input)];
}
