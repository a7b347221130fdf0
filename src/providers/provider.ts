import type { Tool, ToolClass } from '../protocol/event.ts';
import type { AgentEventName } from '../protocol/event-names.ts';
import type { Verdict } from '../protocol/verdict.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';
import type { DecodeNotification } from './contracts/children.ts';
import type { ProviderDispatch } from './contracts/dispatch.ts';
import type { McpDiscovery, McpServer } from './contracts/mcp.ts';
import type { ProviderRelay } from './contracts/relay.ts';
import type { ProviderSetup } from './contracts/setup.ts';

/** The parts of a verdict that a provider may or may not act on. On `stop`, `deny` continues the turn. */
export type Effect = 'deny' | 'ask' | 'allow' | 'context' | 'input' | 'output' | 'message';

/** A row of the capability table. */
export interface NativeEvent {
  /** Its common name, if it has one. */
  event?: AgentEventName;
  /** Other common events that it reports. The call's own `event` says which. */
  also?: readonly AgentEventName[];
  honours: readonly Effect[];
  /** What the model loses when a tool's output is replaced here, as a sentence for it. */
  replacementCaveat?: string;
  /** It honours `ask` only in a session that is not headless. */
  asksOnlyWhenAttended?: boolean;
  /** It is a permission request that also comes for calls which need no permission, so nobody need be waiting. */
  firesUnasked?: boolean;
  /** It can fire again with nothing new: for a session that has ended, or with a stop hook's reason as the prompt. */
  repeats?: boolean;
  /** It takes no context here, so context and feedback wait for a tool's end, the stop or the next prompt. */
  defersContext?: boolean;
  /** It ends a turn without a stop: an interrupt, a failed turn. */
  endsTurn?: boolean;
  /** The provider takes no reply and cuts the call short, so it runs with `--async`. */
  detached?: boolean;
  /** What the entry asks the provider to wait, where that is not the default of `timeoutSecondsOf`. */
  timeoutSeconds?: number;
}

/** A payload in common terms, before the repository is known. */
export interface ProviderCall {
  native: string;
  /** One of the native event's `also`, when that is what happened. */
  event?: AgentEventName;
  sessionId: string;
  turnId?: string;
  subagent?: { id: string; type: string };
  /** A JSON file whose `description` says what the subagent is for. The agent may write it only after this call. */
  subagentFile?: string;
  cwd: string;
  /** The files that the tool names, absolute or relative to `cwd`. */
  paths: string[];
  tool?: Tool;
  /** What the payload itself says of an MCP call's server. Give a transport here, not in `tool.mcp`, to have it masked. */
  mcpServer?: McpServer;
  /** It is a search that shows no lines unless it is asked to. */
  listsNamesByDefault?: boolean;
  /** Where a shell command starts, if not in `cwd`. */
  commandDirectory?: string;
  prompt?: string;
  /** The prompt is the provider's own doing, such as the result of a background task. */
  injected?: boolean;
  /** A stop hook has already continued this turn. */
  continued?: boolean;
  /** Undefined when the payload does not say. */
  planMode?: boolean;
  /** The native event fired, but not for what its common name means. Only native hooks see it. */
  nativeOnly?: boolean;
  /** This session start or end is one half of clearing the conversation, which goes on under a new id. */
  cleared?: boolean;
  /** As in the capability table, for an event that only sometimes ends a turn without a stop. */
  endsTurn?: boolean;
  /** Identifies the event, for a provider whose payloads for one event differ from entry to entry. */
  fingerprint?: string;
  /** Another event can have the same fingerprint, as the calls of one batch do when they have no ids. */
  sharesFingerprint?: boolean;
  /** The event name to reply under, when the payload came in a dialect with its own reply format. */
  replyAs?: string;
}

export interface Provider {
  /** As written in the config and on the command line. */
  name: string;
  title: string;
  events: Readonly<Record<string, NativeEvent>>;
  /** Native tool names, where `*` is a wildcard. */
  tools: Readonly<Partial<Record<ToolClass, readonly string[]>>>;
  /** What hooks cannot see or do in this agent, a sentence each, for the docs. */
  blindSpots: readonly string[];
  /** The reply that changes nothing. */
  noOpinion: string;
  /** It runs a command once, however many settings files hold it. Otherwise we tell the deliveries apart. */
  mergesIdenticalEntries: boolean;
  /** Git runs no hooks in its shell, so its tool events stand in for them. */
  skipsGitHooks?: boolean;
  /** Other agents run the entries in its settings too. */
  lendsEntries?: boolean;
  /** Whether a payload that came through another provider's entry is this provider's. */
  isCallerOf?(payload: unknown): boolean;
  /** A subagent's stop arrives as a stop of the conversation itself. */
  hidesSubagentStops?: boolean;
  /** Waits for the hook calls that this agent started and did not wait for. */
  awaitLateHooks?(agent: ProcessIdentity, deadline: number): Promise<void>;
  /** The variable that gives its shell commands the session id. */
  sessionVariable?: string;
  /** In a subagent's shell that variable holds an id which no hook is told. */
  subagentsChangeSessionVariable?: boolean;
  relay?: ProviderRelay;
  /** Every variable that ties a process to one of its sessions. A trailing `*` is a wildcard. */
  sessionVariables: readonly string[];
  isOwnProcess(name: string): boolean;
  /** This process is in the provider's sandbox, where nothing outlives the command that started it. */
  confinesThisProcess?(): boolean;
  /** In a hook call, the directory that the session started in, wherever the agent has gone since. */
  sessionDirectory(): string;
  /** The files and folders that can add its hooks or switch them off, below its folder in the home and below a worktree. */
  hookSettings: { home(): string; inHome: readonly string[]; inProject: readonly string[] };
  /** Decodes a payload, and throws if it is not this provider's. `native` is what the entry says it subscribed to. */
  decode(payload: unknown, native: string | undefined): ProviderCall;
  /** Renders the reply. The verdict holds only what the event honours. */
  encode(verdict: Verdict, native: string, call?: ProviderCall): string;
  decodeNotification?: DecodeNotification;
  loadSetup(): Promise<ProviderSetup>;
  loadMcpDiscovery?(): Promise<McpDiscovery>;
  /** Only for a provider that can be dispatched. */
  loadDispatch?(): Promise<ProviderDispatch>;
}

/** How long the provider waits for our entry on this event. */
export function timeoutSecondsOf({ events }: Provider, native: string): number {
  return events[native]?.timeoutSeconds ?? 600;
}

export function takesContextAfterTools({ events }: Provider): boolean {
  return Object.values(events).some(({ event, honours }) => event === 'post-tool' && honours.includes('context'));
}
