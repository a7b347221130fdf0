import type { Protocol } from './model.ts';
import type { ToolCall, ToolStep } from './steps.ts';

export type AgentOptions = {
  /** Stdio servers, registered for the user, whose tools need no approval. */
  mcpServers?: Record<string, { command: string; args: string[] }>;
  /** For an agent that confines its commands. Unconfined unless given. */
  sandboxMode?: 'read-only' | 'workspace-write' | 'danger-full-access';
};

/** All that is particular to one agent. */
export type Driver = {
  /** The provider's name in agenthooks.yaml. */
  name: string;
  program: string;
  /** What the real program honours, stated apart from the product's own table so that suites check that table. */
  can: {
    ask: boolean;
    /** A stop hook runs again after it has continued the turn. True unless given. */
    continueAgain?: boolean;
    /** A headless run reports the end of its session. True unless given. */
    endHeadless?: boolean;
  };
  protocol: Protocol;
  /** The parent makes no request until its subagent has finished. */
  waitsForSubagents?: boolean;
  toToolCall(step: ToolStep): ToolCall;
  /** Writes to the sandbox's HOME and environment, so that whatever starts the agent there reaches the model. */
  configure(sandbox, modelUrl: string, options: AgentOptions): void;
  /** The arguments of one headless turn, whose prompt also comes on stdin. */
  listArguments(turn: { prompt: string; flags: string[]; resume?: string }, options: AgentOptions): string[];
  /** Reads the JSON lines that the turn printed. */
  readTurn(events): { sessionId?: string; answer?: string };
};
