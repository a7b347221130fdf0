import type { Verdict } from '../../protocol/verdict.ts';
import type { Provider } from '../provider.ts';
import { decode, tools } from './decode.ts';
import { events } from './events.ts';
import { cursorDirectory } from './paths.ts';

export const cursor: Provider = {
  name: 'cursor',
  title: 'Cursor',
  events,
  tools,
  blindSpots: [
    "Support follows Cursor's documentation, and has not been run against the real program.",
    'Under `agent -p`, `prompt` and `stop` do not fire, and cloud agents fire no session or MCP events.',
    'It has no event for a permission request, a notification or the end of a compaction.',
    'It names the server of an MCP call only before the call, and only if `cursor` is listed in `providers`.',
    "A subagent's tool calls are not marked as its own, and subagents of one type count as one.",
    'An idle session cannot be woken, so a result waits for its next prompt.',
    'Messages for the person go to its hooks log, apart from the reason for a refusal.',
  ],
  noOpinion: '{}',
  mergesIdenticalEntries: false,
  isCallerOf: (payload) => Object(payload).cursor_version !== undefined,
  sessionVariable: 'CURSOR_CONVERSATION_ID',
  sessionVariables: ['CURSOR_CONVERSATION_ID', 'CURSOR_AGENT', 'CURSOR_PROJECT_DIR', 'CURSOR_TRANSCRIPT_PATH'],
  isOwnProcess: (name) => name === 'cursor-agent',
  // User hooks run in Cursor's own directory.
  sessionDirectory: () => process.env.CURSOR_PROJECT_DIR || process.cwd(),
  hookSettings: { home: cursorDirectory, inHome: ['hooks.json'], inProject: ['.cursor/hooks.json'] },
  decode,
  encode,
  loadSetup: async () => (await import('./setup.ts')).createSetup(cursor),
};

/** Encodes a reply. Before a tool, one of the wrong shape would block the tool. */
function encode({ decision, reason, context, input, message }: Verdict, native: string): string {
  if (native === 'stop' || native === 'subagentStop') return JSON.stringify({ followup_message: reason });
  if (native === 'beforeSubmitPrompt' && decision) return JSON.stringify({ continue: false, user_message: reason });
  const objection = decision === 'allow' ? undefined : reason;
  return JSON.stringify({
    permission: decision,
    user_message: objection ?? message,
    agent_message: native === 'beforeReadFile' ? undefined : objection,
    updated_input: input,
    additional_context: context,
  });
}
