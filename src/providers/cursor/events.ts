import type { NativeEvent } from '../provider.ts';

const observed: NativeEvent = { honours: [] };
const stopTimeoutSeconds = 3600;

// One event name that Cursor does not know disables the whole file.
export const events: Record<string, NativeEvent> = {
  sessionStart: { event: 'session-start', honours: ['context'] },
  beforeSubmitPrompt: { event: 'prompt', honours: ['deny', 'context'] },
  preToolUse: { event: 'pre-tool', honours: ['deny', 'allow', 'context', 'input'] },
  // Only this event names an MCP call's server.
  beforeMCPExecution: { event: 'pre-tool', honours: ['deny', 'ask', 'allow'] },
  postToolUse: { event: 'post-tool', honours: ['context'] },
  postToolUseFailure: { event: 'tool-error', honours: ['context'] },
  subagentStart: { event: 'subagent-start', honours: [] },
  subagentStop: { event: 'subagent-stop', honours: ['deny'], timeoutSeconds: stopTimeoutSeconds },
  stop: { event: 'stop', honours: ['deny'], timeoutSeconds: stopTimeoutSeconds },
  preCompact: { event: 'pre-compact', honours: ['message'] },
  sessionEnd: { event: 'session-end', honours: [], detached: true, timeoutSeconds: 30 },
  beforeShellExecution: { honours: ['deny', 'ask', 'allow'] },
  beforeReadFile: { honours: ['deny', 'allow'] },
  afterShellExecution: observed,
  afterMCPExecution: observed,
  afterFileEdit: observed,
  afterAgentResponse: observed,
  afterAgentThought: observed,
};
