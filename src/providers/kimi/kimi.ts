import type { Verdict } from '../../protocol/verdict.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { decodeCommonFields, parseHookPayload } from '../shared/hook-payload.ts';
import { joinParagraphs } from '../shared/reply-text.ts';
import { namesFiles } from '../shared/tool-names.ts';
import { events } from './events.ts';
import { kimiHome } from './home.ts';
import { awaitLateHooks } from './late-hooks.ts';

export const kimi: Provider = {
  name: 'kimi',
  title: 'Kimi Code',
  events,
  tools: {
    shell: ['Bash'],
    read: ['Read', 'ReadMediaFile'],
    edit: ['Edit', 'Write'],
    search: ['Glob', 'Grep'],
    fetch: ['FetchURL', 'WebSearch'],
    agent: ['Agent', 'AgentSwarm'],
    mcp: ['mcp__*'],
  },
  blindSpots: [
    'Its hooks are user-level only, so each person has to run `agenthooks install`.',
    'A stop hook continues a turn once, and does not run again at the end of that turn.',
    'It does not wait for hooks after a tool, so a fixer can run while the model goes on, and `tool.output` is cut to 2,000 characters.',
    'Feedback and context from tool events wait for the stop or the next prompt.',
    "A subagent's tool calls and stop look like its parent's, so `stop` hooks run for it too, and subagents of one type count as one.",
    'Under `kimi -p`, `session-end` does not fire, so jobs that the session started run on.',
    'An idle session cannot be woken, so a result waits for its next prompt.',
    'Messages for the person appear only at a prompt, where the model reads them too.',
  ],
  // On a prompt, whatever is printed goes to the model.
  noOpinion: '',
  mergesIdenticalEntries: true,
  hidesSubagentStops: true,
  awaitLateHooks,
  sessionVariables: [],
  isOwnProcess: (name) => /^kimi(-code)?$/.test(name),
  sessionDirectory: () => process.cwd(),
  hookSettings: { home: kimiHome, inHome: ['config.toml'], inProject: [] },
  decode,
  encode,
  loadSetup: async () => (await import('./setup.ts')).createSetup(kimi),
  loadMcpDiscovery: async () => (await import('./mcp.ts')).mcpDiscovery,
  loadDispatch: async () => (await import('./dispatch.ts')).dispatch,
};

function decode(raw: unknown, subscribed: string | undefined): ProviderCall {
  const payload = parseHookPayload(raw);
  const call = decodeCommonFields(payload, subscribed, kimi.tools);
  const [error] = readStrings(payload.error, 'message');
  const tool = call.tool && {
    ...call.tool,
    id: readStrings(payload, 'tool_call_id')[0] ?? '',
    output: payload.tool_output ?? error,
  };
  // Only its type pairs a subagent's stop with its start.
  const [type] = readStrings(payload, 'agent_name');
  return {
    ...call,
    subagent: type ? { id: type, type } : undefined,
    tool,
    paths: tool && namesFiles(tool) ? readStrings(tool.input, 'path') : [],
    listsNamesByDefault: tool?.name === 'Grep' || undefined,
    prompt: call.prompt ?? joinParts(Object(raw).prompt),
    // A call that we denied is reported as failed, though it never ran.
    nativeOnly: error?.startsWith('[agenthooks]'),
  };
}

function joinParts(parts: unknown): string | undefined {
  return Array.isArray(parts) ? parts.flatMap((part) => readStrings(part, 'text')).join('\n') : undefined;
}

/**
 * Encodes a reply. A prompt's `message` goes to the model and the person alike. Beside a refusal it would hide the
 * reason, so there it joins the reason.
 */
function encode({ decision, reason, context, message }: Verdict): string {
  const text = joinParagraphs(context, message);
  if (decision !== 'deny') return text && JSON.stringify({ message: text });
  const permissionDecisionReason = joinParagraphs(reason, message === reason ? undefined : message);
  return JSON.stringify({ hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason } });
}
