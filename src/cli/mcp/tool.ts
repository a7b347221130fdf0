import type { z } from 'zod';
import type { McpCaller } from './caller.ts';

interface ToolAnswer {
  lines: string[];
  fields: Record<string, unknown>;
}

export interface McpTool<Input = unknown> {
  name: string;
  description?: string;
  input: z.ZodType<Input>;
  isReadOnly: boolean;
  /** The fields of its answer, at any depth, that go into the structured content. By default, all. */
  sharedFields?: string[];
  call(input: Input, caller: McpCaller, signal: AbortSignal): ToolAnswer | Promise<ToolAnswer>;
}

/** Makes a tool check its input. */
export function defineTool<Input>(tool: McpTool<Input>): McpTool {
  return { ...tool, call: (args, caller, signal) => tool.call(tool.input.parse(args), caller, signal) };
}
