export type ChildOutcome = 'completed' | 'failed' | 'stopped' | 'unknown';

/** What a provider says about child work, in common terms. A thread is the conversation itself or one subagent. */
export type ChildSignal =
  | { type: 'subagent-named'; thread: string; name?: string }
  | { type: 'turn-started'; thread: string; turn: string }
  | { type: 'turn-ended'; thread: string; turn: string; outcome: ChildOutcome }
  | { type: 'thread-closed'; thread: string }
  | { type: 'command-started'; thread: string; item: string; command: string }
  | { type: 'command-ended'; thread: string; item: string };

/** A frame from a provider's server that expects no answer. */
export interface ServerNotification {
  method: string;
  params?: unknown;
}

/**
 * Decodes a notification from a provider's server. That provider's hooks must give a subagent's turn the same id as its
 * notifications do.
 */
export type DecodeNotification = (notification: ServerNotification) => ChildSignal[];
