// Decodes the payload shape that Claude Code began, and that several other providers copy.
import * as z from 'zod/mini';
import type { Tool } from '../../protocol/event.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { classifyTool, readStrings, splitMcpName } from './tool-names.ts';

// A field of an unexpected type counts as absent, so that the guards still run.
const optionalText = z.catch(z.optional(z.string()), undefined);

const payloadSchema = z.looseObject({
  hook_event_name: optionalText,
  session_id: z.string(),
  cwd: optionalText,
  agent_id: optionalText,
  agent_type: optionalText,
  permission_mode: optionalText,
  prompt: optionalText,
  tool_name: optionalText,
  tool_use_id: optionalText,
});

export type HookPayload = z.infer<typeof payloadSchema>;

export function parseHookPayload(payload: unknown): HookPayload {
  const result = payloadSchema.safeParse(payload);
  if (!result.success) throw new Error('expected a JSON object with a session_id');
  return result.data;
}

export function decodeCommonFields(
  payload: HookPayload,
  subscribed: string | undefined,
  tools: Provider['tools'],
): ProviderCall {
  const native = payload.hook_event_name ?? subscribed;
  if (!native) throw new Error('it has no hook_event_name');
  return {
    native,
    sessionId: payload.session_id,
    subagent: payload.agent_id ? { id: payload.agent_id, type: payload.agent_type ?? '' } : undefined,
    cwd: payload.cwd || process.cwd(),
    paths: [],
    tool: decodeTool(payload, tools),
    prompt: payload.prompt,
    continued: payload.stop_hook_active === true,
    planMode: payload.permission_mode === undefined ? undefined : payload.permission_mode === 'plan',
  };
}

function decodeTool(payload: HookPayload, tools: Provider['tools']): Tool | undefined {
  const { tool_name: name, tool_input: input } = payload;
  if (name === undefined) return undefined;
  const toolClass = classifyTool(tools, name);
  return {
    class: toolClass,
    name,
    id: payload.tool_use_id ?? '',
    input,
    command: toolClass === 'shell' ? readStrings(input, 'command')[0] : undefined,
    output: payload.tool_response ?? payload.error,
    mcp: toolClass === 'mcp' ? splitMcpName(name) : undefined,
  };
}
