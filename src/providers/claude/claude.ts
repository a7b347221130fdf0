import type { Verdict } from '../../protocol/verdict.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { decodeCommonFields, parseHookPayload } from '../shared/hook-payload.ts';
import { encodeHookReply } from '../shared/hook-reply.ts';
import { namesFiles } from '../shared/tool-names.ts';
import { events } from './events.ts';
import { claudeHome } from './home.ts';
import { relay } from './relay.ts';
import { toolPrefix } from './tool-prefix.ts';

export const claude: Provider = {
  name: 'claude',
  title: 'Claude Code',
  events,
  relay,
  tools: {
    shell: ['Bash', 'PowerShell'],
    read: ['Read'],
    edit: ['Edit', 'MultiEdit', 'NotebookEdit', 'Write'],
    search: ['Glob', 'Grep'],
    fetch: ['WebFetch', 'WebSearch'],
    agent: ['Agent', 'Task'],
    mcp: ['mcp__*'],
  },
  blindSpots: [
    'No hook runs before you trust the folder, nor under `--bare`, `--safe-mode` or `disableAllHooks`.',
    'With `-p` nobody can be asked, so `ask` denies.',
    'An edit that fails its own validation fires no event.',
  ],
  noOpinion: '{}',
  mergesIdenticalEntries: true,
  lendsEntries: true,
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  sessionVariables: ['CLAUDE_CODE_SESSION_ID', 'CLAUDE_PID', 'CLAUDE_ENV_FILE', 'CLAUDE_CODE_MESSAGING_*'],
  isOwnProcess: (name) => /^claude(\.exe)?$/.test(name),
  sessionDirectory: () => process.env.CLAUDE_PROJECT_DIR || process.cwd(),
  hookSettings: {
    home: claudeHome,
    inHome: ['settings.json'],
    inProject: ['.claude/settings.json', '.claude/settings.local.json'],
  },
  decode,
  encode,
  loadSetup: async () => (await import('./setup.ts')).createSetup(claude),
  loadMcpDiscovery: async () => (await import('./mcp-discovery.ts')).createMcpDiscovery(claude),
  loadDispatch: async () => (await import('./dispatch.ts')).dispatch,
};

function decode(raw: unknown, subscribed: string | undefined): ProviderCall {
  const payload = parseHookPayload(raw);
  const call = decodeCommonFields(payload, subscribed, claude.tools);
  const { tool, native } = call;
  const [server] = readStrings(payload.mcp_server, 'name');
  if (tool?.mcp && server) {
    const prefix = toolPrefix(server);
    tool.mcp = { server, tool: tool.name.startsWith(prefix) ? tool.name.slice(prefix.length) : tool.mcp.tool };
  }
  const [transcript] = readStrings(payload, 'transcript_path');
  return {
    ...call,
    subagentFile:
      call.subagent && transcript?.replace(/\.jsonl$/, () => `/subagents/agent-${call.subagent?.id}.meta.json`),
    mcpServer: server ? { name: server } : undefined,
    turnId: readStrings(payload, 'prompt_id')[0],
    paths: tool && namesFiles(tool) ? readStrings(tool.input, 'file_path', 'notebook_path', 'path') : [],
    listsNamesByDefault: tool?.name === 'Grep' || undefined,
    injected: call.prompt?.startsWith('<task-notification>'),
    // Compaction reports itself as a subagent with no type.
    nativeOnly: native === 'SubagentStop' && payload.agent_type === '',
    cleared: payload.source === 'clear' || payload.reason === 'clear',
  };
}

function encode(verdict: Verdict, native: string, call?: ProviderCall): string {
  return encodeHookReply(verdict, native, { updatedToolOutput: shapeOutput(verdict.output, call) });
}

/** Puts a replacement text where the tool's own output keeps its text. Claude ignores one of any other shape. */
function shapeOutput(output: unknown, call: ProviderCall | undefined): unknown {
  if (typeof output !== 'string' || !call?.tool) return output;
  const original = call.tool.output as { file?: object } | undefined;
  if (call.tool.class === 'shell') return { ...original, stdout: output, stderr: '' };
  if (call.tool.class === 'read') return { ...original, file: { ...original?.file, content: output } };
  return output;
}
