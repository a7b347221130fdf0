import type { NativeEvent } from '../provider.ts';

// A stop may run the tests, and so may a tool event that stands in for a git hook.
const longTimeoutSeconds = 3600;
const observed: NativeEvent = { honours: [] };

export const events: Record<string, NativeEvent> = {
  SessionStart: { event: 'session-start', honours: ['context', 'message'] },
  BeforeAgent: { event: 'prompt', honours: ['deny', 'context', 'message'], repeats: true },
  BeforeTool: {
    event: 'pre-tool',
    honours: ['deny', 'ask', 'input', 'message'],
    defersContext: true,
    // Headless, it answers `ask` by exiting as if all were done.
    asksOnlyWhenAttended: true,
    timeoutSeconds: longTimeoutSeconds,
  },
  // A deny here replaces the tool's output, so it serves `output`, and a failure travels as context.
  AfterTool: {
    event: 'post-tool',
    also: ['tool-error'],
    honours: ['context', 'output', 'message'],
    replacementCaveat: 'The result is shown as an error even if the tool succeeded.',
    timeoutSeconds: longTimeoutSeconds,
  },
  Notification: { event: 'notification', honours: ['message'] },
  AfterAgent: { event: 'stop', honours: ['deny', 'message'], timeoutSeconds: longTimeoutSeconds },
  PreCompress: { event: 'pre-compact', honours: ['message'] },
  SessionEnd: { event: 'session-end', honours: [], detached: true, repeats: true, timeoutSeconds: 30 },
  BeforeModel: observed,
  BeforeToolSelection: observed,
  AfterModel: observed,
};
