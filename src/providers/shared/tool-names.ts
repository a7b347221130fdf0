import type { Tool, ToolClass } from '../../protocol/event.ts';
import { matchesWildcard, wildcardSource } from '../../system/text.ts';
import type { Provider } from '../provider.ts';

export function classifyTool(tools: Provider['tools'], name: string): ToolClass {
  const entry = Object.entries(tools).find(([, names]) => names.some((pattern) => matchesWildcard(pattern, name)));
  return (entry?.[0] as ToolClass | undefined) ?? 'other';
}

/** Whether the tool's input has the paths of files: it reads, edits or searches. */
export function namesFiles(tool: Tool): boolean {
  return tool.class === 'read' || tool.class === 'edit' || tool.class === 'search';
}

/** A regular expression for exactly these tool names, where `*` is a wildcard. */
export function renderToolPattern(names: readonly string[]): string {
  return `^(${names.map(wildcardSource).join('|')})$`;
}

/** Splits `mcp__<server>__<tool>`. Providers replace some characters of both names, so this is a first guess. */
export function splitMcpName(name: string): { server: string; tool: string } {
  const [, server = '', ...rest] = name.split('__');
  return { server, tool: rest.join('__') };
}
