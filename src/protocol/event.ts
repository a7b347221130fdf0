export type ToolClass = 'shell' | 'read' | 'edit' | 'search' | 'fetch' | 'agent' | 'mcp' | 'other';

export interface McpCall {
  server: string;
  tool: string;
  /** Where a remote server listens, without credentials or query. */
  url?: string;
  /** The command line of a local server, with secret values masked. */
  command?: string;
}

export interface Tool {
  class: ToolClass;
  /** The provider's own name for the tool. */
  name: string;
  /** The call's id; empty where the provider gives none. */
  id: string;
  input: unknown;
  /** The command line, for the `shell` class. */
  command?: string;
  /** The result or the error, once the tool has run. */
  output?: unknown;
  mcp?: McpCall;
}

export interface SessionReference {
  /** The provider's own id for the conversation. */
  id: string;
  turn?: string;
  /** Set when a subagent caused the event. */
  agent?: string;
}

/** What a hook receives, in the same shape from every provider. */
export interface HookEvent {
  /** An agent's name, `git`, or `manual` for `agenthooks run <event>`. */
  provider: string;
  /** Such as `pre-tool` or `pre-commit`; `<provider>:<NativeName>` when the event has no common name. */
  event: string;
  /** The provider's own name for the event. */
  native: string;
  session: SessionReference;
  cwd: string;
  /** The root of the worktree. */
  root: string;
  /** The files that match the hook's globs, relative to `root`. One outside the worktree is absolute. */
  files: string[];
  tool?: Tool;
  prompt?: string;
  /** The provider's payload, whole. On git events, `{ args, stdin }`. */
  raw: unknown;
}
