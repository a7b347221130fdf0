import type { NativeEvent } from '../provider.ts';

const observed: NativeEvent = { honours: ['message'] };
const stopTimeoutSeconds = 3600;

export const events: Record<string, NativeEvent> = {
  sessionStart: { event: 'session-start', honours: ['context', 'message'] },
  userPromptSubmitted: { event: 'prompt', honours: ['deny', 'context', 'message'] },
  preToolUse: { event: 'pre-tool', honours: ['deny', 'ask', 'allow', 'context', 'input', 'message'] },
  permissionRequest: { event: 'permission', honours: ['deny', 'allow', 'message'], firesUnasked: true },
  // A block here would replace the tool's result, so a failure goes beside it, as context.
  postToolUse: { event: 'post-tool', honours: ['context', 'output', 'message'] },
  postToolUseFailure: { event: 'tool-error', honours: ['context', 'message'] },
  // Copilot takes context here too, but starts a turn with it.
  notification: { event: 'notification', honours: ['message'] },
  subagentStart: { event: 'subagent-start', honours: ['context', 'message'] },
  subagentStop: { event: 'subagent-stop', honours: ['deny', 'message'], timeoutSeconds: stopTimeoutSeconds },
  agentStop: { event: 'stop', honours: ['deny', 'message'], timeoutSeconds: stopTimeoutSeconds },
  errorOccurred: { honours: [], endsTurn: true, detached: true, timeoutSeconds: 30 },
  preCompact: { event: 'pre-compact', honours: ['message'] },
  sessionEnd: { event: 'session-end', honours: [], detached: true, timeoutSeconds: 30 },
  userPromptTransformed: observed,
};
