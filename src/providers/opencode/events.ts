import type { NativeEvent } from '../provider.ts';

const exitTimeoutSeconds = 30;

/** OpenCode's plugin hooks and bus events. What each honours is the doing of our plugin. */
export const events: Record<string, NativeEvent> = {
  // Sent with a session's first message in each process, since the bus is not awaited and is silent on a resume.
  'session.created': { event: 'session-start', also: ['subagent-start'], honours: ['context', 'message'] },
  'chat.message': { event: 'prompt', honours: ['deny', 'context', 'message'], repeats: true },
  'tool.execute.before': { event: 'pre-tool', honours: ['deny', 'context', 'input', 'message'] },
  'permission.asked': { event: 'permission', honours: ['deny', 'ask', 'allow', 'message'] },
  'tool.execute.after': { event: 'post-tool', honours: ['context', 'output', 'message'] },
  // Sent only for a tool that failed.
  'message.part.updated': { event: 'tool-error', honours: ['context', 'message'] },
  'session.idle': { event: 'stop', also: ['subagent-stop'], honours: ['deny', 'message'], timeoutSeconds: 3600 },
  // Sent in place of `session.idle` for a turn that failed or was cut short.
  'session.error': { honours: [], endsTurn: true, detached: true, timeoutSeconds: exitTimeoutSeconds },
  'experimental.session.compacting': { event: 'pre-compact', honours: ['message'] },
  'session.compacted': { event: 'post-compact', honours: ['message'] },
  dispose: { event: 'session-end', honours: [], detached: true, timeoutSeconds: exitTimeoutSeconds },
  'command.execute.before': { honours: ['message'] },
  'permission.replied': { honours: [] },
};
