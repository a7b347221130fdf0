// Decodes the payload shape that Claude Code began, and that several other providers copy.
import type { Tool } from '../../protocol/event.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { readStrings } from './fields.ts';
import { classifyTool, splitMcpName } from './tool-names.ts';

const textFields = [
  'hook_event_name',
  'cwd',
  'agent_id',
  'agent_type',
  'permission_mode',
  'prompt',
  'tool_name',
  'tool_use_id',
] as const;

export interface HookPayload extends Partial<Record<(typeof textFields)[number], string>> {
  session_id: string;
  [field: string]: unknown;
}

export function parseHookPayload(payload: unknown): HookPayload {
  const fields = { ...Object(payload) };
  if (typeof fields.session_id !== 'string') throw new Error('expected a JSON object with a session_id');
  // A field of an unexpected type counts as absent, so that the guards still run.
  for (const name of textFields) if (typeof fields[name] !== 'string') fields[name] = undefined;
  return fields;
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
