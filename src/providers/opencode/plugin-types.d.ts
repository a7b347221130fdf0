// The types of plugin.js: its own, and those parts of OpenCode's plugin API that it uses.
import type { Server } from 'node:net';
import type { Verdict } from '../../protocol/verdict.ts';

export type { Verdict };

/** A native event that some hook wants. */
export interface Entry {
  native: string;
  /** A regular expression for the tool's name. */
  tools?: string;
  seconds: number;
  detached?: boolean;
}

export interface Session {
  id: string;
  /** The top session, if this is a subagent's, and otherwise `id`. */
  root?: string;
  agent?: string;
  model?: Model;
  variant?: string;
  /** This process only continues a turn of it, for the `opencode run` that started it. */
  isBorrowed?: boolean;
  isBusy?: boolean;
  hasAnswered?: boolean;
  /** The next message is a stop hook's reason. */
  isGoingOn?: boolean;
  /** This turn began with such a message. */
  continued?: boolean;
  /** From session start, for the first message. */
  context?: string;
  /** The last text of a subagent that a stop hook continued. */
  answer?: string;
  failure?: BusEvent;
  /** Of the last turn's stop hooks. */
  verdict?: Promise<Verdict>;
  /** Resolves once any continuation has ended too. */
  ending?: Promise<unknown>;
}

/** A tool call that has begun. */
export interface Call {
  payload: { input: ToolInput; output: unknown };
  context?: string;
}

/** Empty if it could not be opened. */
export interface Inbox {
  server?: Server;
  folder?: string;
  path?: string;
}

export type McpServers = Record<string, { url?: string; command?: string[] }>;

export interface Model {
  providerID: string;
  modelID: string;
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
}

export interface ToolPart {
  callID: string;
  tool: string;
  state?: { status: string; error?: string };
}

export type PermissionEvent = Event<'permission.asked', { id: string; tool?: { callID: string } }>;
export type PartEvent = Event<'message.part.updated', { part: ToolPart }>;
export type BusEvent =
  | PermissionEvent
  | PartEvent
  | Event<'message.updated', { info: { role: string; finish?: string; error?: unknown } }>
  | Event<'session.idle' | 'session.error' | 'session.compacted' | 'permission.replied', unknown>;

export interface Prompt {
  path: { id: string };
  body: Pick<Session, 'agent' | 'model' | 'variant'> & { parts: { type: 'text'; text: string }[] };
  throwOnError?: boolean;
}

export interface Client {
  tui: { showToast(request: { body: { message?: string; variant: string } }): Promise<unknown> };
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
    prompt(request: Prompt): Promise<{ data: { parts: Part[] } }>;
    promptAsync(request: Prompt): Promise<unknown>;
  };
  postSessionIdPermissionsPermissionId(request: {
    path: { id: string; permissionID: string };
    body: { response: string };
  }): Promise<unknown>;
}

export interface Hooks {
  config?(config: { mcp?: McpServers }): Promise<void>;
  event?(input: { event: BusEvent }): Promise<void>;
  dispose?(): Promise<void>;
  'shell.env'?: Hook<{ sessionID?: string }, { env: Record<string, string> }>;
  'chat.message'?: Hook<
    { variant?: string },
    { message: { id: string; sessionID: string; agent: string; model: Model }; parts: Part[] }
  >;
  'tool.execute.before'?: Hook<ToolInput, { args: Record<string, unknown> }>;
  'tool.execute.after'?: Hook<ToolInput, ToolOutput>;
  'experimental.chat.messages.transform'?: Hook<unknown, { messages: { parts: ToolPart[] }[] }>;
  'experimental.session.compacting'?: Hook<{ sessionID: string }, unknown>;
  'command.execute.before'?: Hook<{ sessionID: string }, unknown>;
}

type Hook<Input, Output> = (input: Input, output: Output) => Promise<void>;

interface Event<Type, Properties> {
  type: Type;
  properties: Properties & { sessionID?: string };
}

interface ToolInput {
  tool: string;
  sessionID: string;
  callID: string;
}

/** An MCP tool gives `content`, and the others `output`. */
interface ToolOutput {
  output?: string;
  content?: { type: string; text: string }[];
  metadata?: { sessionId?: string };
}
