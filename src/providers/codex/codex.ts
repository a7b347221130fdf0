import type { Tool } from '../../protocol/event.ts';
import type { Verdict } from '../../protocol/verdict.ts';
import { readFileIfPresent } from '../../system/files.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { decodeCommonFields, parseHookPayload } from '../shared/hook-payload.ts';
import { encodeHookReply } from '../shared/hook-reply.ts';
import { listPatchPaths } from '../shared/patch-paths.ts';
import { outputAsReason } from '../shared/reply-text.ts';
import { decodeNotification } from './children.ts';
import { events } from './events.ts';
import { codexHome } from './home.ts';
import { delegationStart, relay } from './relay.ts';

export const codex: Provider = {
  name: 'codex',
  title: 'Codex',
  events,
  relay,
  tools: {
    shell: ['Bash'],
    read: ['view_image'],
    edit: ['apply_patch'],
    agent: ['spawn_agent', 'collaborationspawn_agent'],
    mcp: ['mcp__*'],
  },
  blindSpots: [
    'It reads files through the shell, so a `pre-read` hook sees only images, unless it is a guard with `files`.',
    'There is no `tool-error`: a failed command fires `post-shell` with no exit code, and a failed patch or MCP call fires nothing.',
    'Text typed into a running command fires no event, and a long command fires `post-shell` only if the model waits for its end.',
    "A linked worktree uses the main checkout's entries, and only if it has a `.codex` directory.",
    'No project hook runs before you trust the folder, and an open thread keeps the entries it started with.',
  ],
  noOpinion: '{}',
  mergesIdenticalEntries: false,
  sessionVariable: 'CODEX_SESSION_ID',
  sessionVariables: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID', 'CODEX_TOOL_CALL_ID'],
  isOwnProcess: (name) => /^codex(-|$)/.test(name),
  // On Linux the sandbox is a PID namespace that Codex's helper leads. Its other variables are no sign, since they stay
  // set on a command that was let out.
  confinesThisProcess: () =>
    process.env.CODEX_SANDBOX === 'seatbelt' ||
    readFileIfPresent('/proc/1/cmdline')?.includes('codex-linux-sandbox') === true,
  sessionDirectory: () => process.cwd(),
  hookSettings: {
    home: codexHome,
    inHome: ['hooks.json', 'config.toml'],
    inProject: ['.codex/hooks.json', '.codex/config.toml'],
  },
  decode,
  encode,
  decodeNotification,
  loadSetup: async () => (await import('./setup.ts')).createSetup(codex),
  loadMcpDiscovery: async () => (await import('./mcp-discovery.ts')).createMcpDiscovery(codex),
  loadDispatch: async () => (await import('./dispatch.ts')).dispatch,
};

function decode(raw: unknown, subscribed: string | undefined): ProviderCall {
  const payload = parseHookPayload(raw);
  const call = decodeCommonFields(payload, subscribed, codex.tools);
  const injected = call.prompt?.startsWith(delegationStart);
  return { ...call, turnId: readStrings(payload, 'turn_id')[0], paths: listPaths(call.tool), injected };
}

function listPaths(tool: Tool | undefined): string[] {
  if (tool?.class === 'edit') return readStrings(tool.input, 'command').flatMap(listPatchPaths);
  return tool?.class === 'read' ? readStrings(tool.input, 'path') : [];
}

function encode(verdict: Verdict, native: string): string {
  const { decision, reason, input, output, message } = verdict;
  if (native === 'PreCompact' && decision === 'deny') {
    return JSON.stringify({ continue: false, stopReason: reason, systemMessage: message });
  }
  if (output !== undefined) {
    return encodeHookReply({ ...verdict, decision: 'deny', reason: outputAsReason(output) }, native);
  }
  // Codex takes a new input only beside `allow`, which there grants no escalation.
  return encodeHookReply(verdict, native, input && { permissionDecision: 'allow' });
}
