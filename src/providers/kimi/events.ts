import type { NativeEvent } from '../provider.ts';

const observed: NativeEvent = { honours: [] };

// One event name that Kimi does not know, or a timeout over 600 seconds, disables every hook in the file.
export const events: Record<string, NativeEvent> = {
  SessionStart: { event: 'session-start', honours: [], defersContext: true },
  UserPromptSubmit: { event: 'prompt', honours: ['deny', 'context', 'message'] },
  PreToolUse: { event: 'pre-tool', honours: ['deny'], defersContext: true },
  PermissionRequest: { event: 'permission', honours: [] },
  PostToolUse: { event: 'post-tool', honours: [], defersContext: true },
  PostToolUseFailure: { event: 'tool-error', honours: [], defersContext: true },
  Notification: { event: 'notification', honours: [] },
  SubagentStart: { event: 'subagent-start', honours: [] },
  SubagentStop: { event: 'subagent-stop', honours: [] },
  Stop: { event: 'stop', honours: ['deny'] },
  StopFailure: { honours: [], endsTurn: true, detached: true, timeoutSeconds: 30 },
  Interrupt: { honours: [], endsTurn: true, detached: true, timeoutSeconds: 30 },
  PreCompact: { event: 'pre-compact', honours: [] },
  PostCompact: { event: 'post-compact', honours: [] },
  SessionEnd: { event: 'session-end', honours: [], detached: true, timeoutSeconds: 30 },
  TurnStarted: observed,
  TaskStarted: observed,
  PermissionResult: observed,
  UserPromptQueued: observed,
  SessionHeartbeat: observed,
};

/** The events whose hooks Kimi waits for. On any other it goes on at once. */
export const awaitedEvents: readonly string[] = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'SubagentStart',
  'Stop',
  'PreCompact',
  'SessionEnd',
];
