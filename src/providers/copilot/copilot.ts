import type { Verdict } from '../../protocol/verdict.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { outputAsText } from '../shared/reply-text.ts';
import { decode, tools } from './decode.ts';
import { isCopilotPayload } from './dialects.ts';
import { events } from './events.ts';
import { copilotHome } from './home.ts';
import { relay } from './relay.ts';
import { encodeForVsCode, isVsCodePayload } from './vscode.ts';

export const copilot: Provider = {
  name: 'copilot',
  title: 'Copilot CLI',
  events,
  relay,
  tools,
  blindSpots: [
    'Project hooks run only in a folder that you trust, and a running session does not load a new hooks file.',
    'It has no event after a compaction.',
    '`permission` also fires for calls that are approved without asking anyone.',
    'A command that exits non-zero is a `post-tool`, not a `tool-error`, and tool calls have no id.',
    'Under `copilot -p`, `session-end` fires after each turn, even while a subagent works on.',
    'It keeps keys such as `ANTHROPIC_API_KEY` out of its shell, so an agent that reviews its commits needs a stored login.',
    'An idle session cannot be woken, so a result waits for its next prompt.',
    'Messages for the person appear only in the interactive interface.',
    'Unless `copilot` is listed in `providers`, a hook that asks only for MCP tools does not run.',
    "Support for VS Code's own agent follows its source, and has not been run against the real program.",
  ],
  noOpinion: '{}',
  mergesIdenticalEntries: false,
  isCallerOf: (payload) => isCopilotPayload(payload) || isVsCodePayload(payload),
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  subagentsChangeSessionVariable: true,
  sessionVariables: ['COPILOT_AGENT_SESSION_ID', 'COPILOT_PROJECT_DIR'],
  isOwnProcess: (name) => /^copilot(-|$)/.test(name),
  sessionDirectory: () => process.env.COPILOT_PROJECT_DIR || process.cwd(),
  hookSettings: {
    home: copilotHome,
    inHome: ['hooks', 'settings.json'],
    inProject: ['.github/hooks', '.github/copilot/settings.json', '.github/copilot/settings.local.json'],
  },
  decode,
  encode,
  loadSetup: async () => (await import('./setup.ts')).createSetup(copilot),
  loadMcpDiscovery: async () => (await import('./mcp.ts')).createMcpDiscovery(copilot),
  loadDispatch: async () => (await import('./dispatch.ts')).dispatch,
};

/**
 * Encodes a reply with top-level keys, which work in both dialects. A message goes before it as a progress line, which
 * Copilot shows in its timeline.
 */
function encode(verdict: Verdict, native: string, call?: ProviderCall): string {
  if (call?.replyAs) return encodeForVsCode(verdict, call.replyAs);
  const { context, input, output, message } = verdict;
  const reply = JSON.stringify({
    ...encodeDecision(verdict, native),
    additionalContext: context,
    modifiedArgs: input,
    modifiedResult:
      output === undefined ? undefined : { resultType: 'success', textResultForLlm: outputAsText(output) },
  });
  return message ? `${JSON.stringify({ type: 'progress', message })}\n${reply}` : reply;
}

function encodeDecision({ decision, reason }: Verdict, native: string): object {
  if (!decision) return {};
  if (native === 'preToolUse') return { permissionDecision: decision, permissionDecisionReason: reason };
  return native === 'permissionRequest' ? { behavior: decision, message: reason } : { decision: 'block', reason };
}
