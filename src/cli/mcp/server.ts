import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeError } from '../../system/errors.ts';
import { getVersion } from '../../system/version.ts';
import { identifyCaller } from './caller.ts';
import { findingTools } from './finding-tools.ts';
import { jobTools, unlistedTools } from './job-tools.ts';
import type { McpTool } from './tool.ts';

const listedTools = [...jobTools, ...findingTools];

/**
 * Serves our tools until the client closes stdin. It uses the SDK's low-level server, which alone can answer to
 * names that it does not list.
 */
export async function serveMcp(): Promise<void> {
  const server = new Server({ name: 'agenthooks', version: getVersion() }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listedTools.map(describeTool) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
    const tool = [...listedTools, ...unlistedTools].find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `unknown tool "${params.name}"`);
    return callTool(tool, params.arguments ?? {}, params._meta, signal);
  });
  const closed = new Promise((resolve) => process.stdin.on('close', resolve).on('end', resolve));
  await server.connect(new StdioServerTransport());
  await closed;
  // Calls that need no waiting still get their answers; closing cancels the rest.
  await new Promise((resolve) => setImmediate(resolve));
  await server.close();
  await new Promise((resolve) => process.stdout.write('', resolve));
}

function describeTool({ name, description, input, isReadOnly }: McpTool): Tool {
  const inputSchema = z.toJSONSchema(input, { io: 'input', target: 'draft-7' }) as Tool['inputSchema'];
  return { name, description, inputSchema, annotations: { readOnlyHint: isReadOnly } };
}

async function callTool(
  tool: McpTool,
  args: unknown,
  metadata: Record<string, unknown> | undefined,
  signal: AbortSignal,
): Promise<CallToolResult> {
  try {
    const { lines, fields } = await tool.call(args, identifyCaller(metadata), signal);
    const text = lines.join('\n');
    // The text goes in the structured content too, because agents that get such content show the model nothing else.
    const structuredContent = { text, ...JSON.parse(JSON.stringify(fields, tool.sharedFields)) };
    return { content: [{ type: 'text', text }], structuredContent };
  } catch (error) {
    const text = error instanceof z.ZodError ? z.prettifyError(error) : describeError(error);
    return { content: [{ type: 'text', text }], isError: true };
  }
}
