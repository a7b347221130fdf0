import type { NativeEvent } from '../provider.ts';

const observed: NativeEvent = { honours: ['message'] };
const stopTimeoutSeconds = 3600;

export const events: Record<string, NativeEvent> = {
  SessionStart: { event: 'session-start', honours: ['context', 'message'] },
  UserPromptSubmit: { event: 'prompt', honours: ['deny', 'context', 'message'] },
  PreToolUse: { event: 'pre-tool', honours: ['deny', 'ask', 'allow', 'context', 'input', 'message'] },
  PermissionRequest: { event: 'permission', honours: ['deny', 'ask', 'allow', 'message'] },
  PostToolUse: { event: 'post-tool', honours: ['deny', 'context', 'output', 'message'] },
  PostToolUseFailure: { event: 'tool-error', honours: ['context', 'message'] },
  Notification: { event: 'notification', honours: ['message'] },
  SubagentStart: { event: 'subagent-start', honours: ['context', 'message'] },
  SubagentStop: { event: 'subagent-stop', honours: ['deny', 'message'], timeoutSeconds: stopTimeoutSeconds },
  // Claude takes context here too, but then forces another turn, past any cap.
  Stop: { event: 'stop', honours: ['deny', 'message'], timeoutSeconds: stopTimeoutSeconds },
  StopFailure: { honours: [], endsTurn: true, detached: true, timeoutSeconds: 30 },
  Interrupt: { honours: [], endsTurn: true, detached: true, timeoutSeconds: 30 },
  PreCompact: { event: 'pre-compact', honours: ['message'] },
  PostCompact: { event: 'post-compact', honours: ['message'] },
  SessionEnd: { event: 'session-end', honours: [], detached: true, timeoutSeconds: 30 },
  PostToolBatch: { honours: ['context', 'message'] },
  Setup: observed,
  InstructionsLoaded: observed,
  UserPromptExpansion: observed,
  MessageDisplay: observed,
  ConfigChange: observed,
  CwdChanged: observed,
  PermissionDenied: observed,
  PreModelSwitch: observed,
  PostModelSwitch: observed,
  TeammateIdle: observed,
  TaskCreated: observed,
  TaskCompleted: observed,
  Elicitation: observed,
  ElicitationResult: observed,
  // WorktreeCreate is left out: a hook on it replaces git's own worktree creation, and no verdict can stand in for that.
  WorktreeRemove: observed,
  FileChanged: observed,
  DirectoryAdded: observed,
  PreSkillShellCommand: observed,
};
