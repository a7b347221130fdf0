export type Decision = 'allow' | 'ask' | 'deny';

/** What a hook answers. An empty verdict is no opinion. */
export interface Verdict {
  /** Across hooks `deny` beats `ask`, and `ask` beats `allow`. `allow` skips the agent's permission prompt. */
  decision?: Decision;
  /** Why; the model reads it after a `deny`, the person after an `ask`. */
  reason?: string;
  /** Text for the model. */
  context?: string;
  /** Replaces the tool's whole input, before it runs. */
  input?: Record<string, unknown>;
  /** Replaces the tool's output, after it ran. */
  output?: unknown;
  /** Text for the person. */
  message?: string;
}
