import type { NativeEvent } from '../provider.ts';

const stopTimeoutSeconds = 3600;
// The longest timeout that Codex allows on Interrupt and SessionEnd.
const exitTimeoutSeconds = 3;

/** The order and the timeouts are part of the rendered entries, which Codex hashes: they must not change. */
export const events: Record<string, NativeEvent> = {
  SessionStart: { event: 'session-start', honours: ['context', 'message'] },
  UserPromptSubmit: { event: 'prompt', honours: ['deny', 'context', 'message'] },
  PreToolUse: { event: 'pre-tool', honours: ['deny', 'context', 'input', 'message'] },
  PermissionRequest: { event: 'permission', honours: ['deny', 'ask', 'allow', 'message'] },
  // A block here replaces the tool's output, so it serves `output`, and a failure travels as context.
  PostToolUse: {
    event: 'post-tool',
    honours: ['context', 'output', 'message'],
    replacementCaveat: 'The exit code is lost, so do not assume that the command succeeded.',
  },
  PreCompact: { event: 'pre-compact', honours: ['deny', 'message'] },
  PostCompact: { event: 'post-compact', honours: ['message'] },
  SubagentStart: { event: 'subagent-start', honours: ['context', 'message'] },
  SubagentStop: { event: 'subagent-stop', honours: ['deny', 'message'], timeoutSeconds: stopTimeoutSeconds },
  Stop: { event: 'stop', honours: ['deny', 'message'], timeoutSeconds: stopTimeoutSeconds },
  Interrupt: { honours: [], endsTurn: true, detached: true, timeoutSeconds: exitTimeoutSeconds },
  SessionEnd: { event: 'session-end', honours: [], detached: true, timeoutSeconds: exitTimeoutSeconds },
  PreModelRequest: { honours: [] },
  PostModelRequest: { honours: [] },
};
