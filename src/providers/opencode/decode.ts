// Our plugin sends a hook's two arguments as `{input, output}`, or a bus event, and adds what it knows as `session`.

import type { Tool } from '../../protocol/event.ts';
import type { ProviderCall } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { readServer } from '../shared/mcp-servers.ts';
import { describeTool, listToolPaths } from './tools.ts';

export function decode(raw: unknown, subscribed: string | undefined): ProviderCall {
  const { input, output, properties, session, server } = Object(raw);
  const [id] = [...readStrings(session, 'id'), ...readStrings(input ?? properties, 'sessionID')];
  const native = subscribed ?? readStrings(raw, 'type')[0];
  if (!id) throw new Error('expected a JSON object with a sessionID');
  if (!native) throw new Error('it has no type, and no --event was given');
  const [root = id] = readStrings(session, 'root');
  const [agent] = readStrings(session, 'agent');
  const subagent = root === id ? undefined : { id, type: agent ?? '' };
  const call = readToolCall(raw);
  const tool = call && describeTool(call, readStrings(server, 'name')[0]);
  const subagentEvent = native === 'session.created' ? 'subagent-start' : 'subagent-stop';
  return {
    native,
    event: subagent && ['session.created', 'session.idle'].includes(native) ? subagentEvent : undefined,
    sessionId: root,
    subagent,
    cwd: readStrings(session, 'directory')[0] ?? process.cwd(),
    tool,
    mcpServer: tool?.mcp && readServer(tool.mcp.server, server),
    paths: listToolPaths(tool),
    prompt: native === 'chat.message' ? readPrompt(output) : undefined,
    // A subagent's prompt is the model's text, not the person's.
    nativeOnly: native === 'chat.message' && subagent !== undefined,
    continued: Object(session).continued === true,
    planMode: agent === undefined ? undefined : agent === 'plan',
  };
}

function readToolCall(raw: unknown): Omit<Tool, 'class'> | undefined {
  const { input, output, properties } = Object(raw);
  const { part } = Object(properties);
  const [name] = readStrings(input ?? part, 'tool');
  if (name === undefined) return undefined;
  const [id = ''] = readStrings(input ?? part, 'callID');
  if (!input) return { name, id, input: part.state?.input, output: part.state?.error };
  if (!('args' in input)) return { name, id, input: output?.args };
  return { name, id, input: input.args, output: output?.output ?? output?.content };
}

/** Synthetic parts are what OpenCode and plugins add, such as the text of an attached file. */
function readPrompt(output: unknown): string {
  return [Object(output).parts]
    .flat()
    .flatMap((part) => (part?.type === 'text' && !part.synthetic ? readStrings(part, 'text') : []))
    .join('\n');
}
