import type { Tool } from '../../protocol/event.ts';
import type { Provider } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { listPatchPaths } from '../shared/patch-paths.ts';
import { classifyTool, namesFiles } from '../shared/tool-names.ts';

const builtInTools: Provider['tools'] = {
  shell: ['bash'],
  read: ['read'],
  edit: ['apply_patch', 'edit', 'write'],
  search: ['glob', 'grep'],
  fetch: ['webfetch', 'websearch'],
  agent: ['task'],
};

/** An MCP tool is named `<server>_<tool>`, as other tools may be too. Only the list of servers tells them apart. */
export const tools: Provider['tools'] = { ...builtInTools, mcp: ['*_*'] };

export function describeTool(call: Omit<Tool, 'class'>, server: string | undefined): Tool {
  const toolClass = classifyTool(builtInTools, call.name);
  if (toolClass === 'other' && server !== undefined) {
    return { ...call, class: 'mcp', mcp: { server, tool: call.name.slice(server.length + 1) } };
  }
  return {
    ...call,
    class: toolClass,
    command: toolClass === 'shell' ? readStrings(call.input, 'command')[0] : undefined,
  };
}

export function listToolPaths(tool: Tool | undefined): string[] {
  if (!tool || !namesFiles(tool)) return [];
  return [
    ...readStrings(tool.input, 'filePath', 'path'),
    ...readStrings(tool.input, 'patchText').flatMap(listPatchPaths),
  ];
}
