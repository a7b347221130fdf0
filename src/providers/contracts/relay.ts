// What a provider adds so that messages can reach its sessions when no hook is running.
import type { ChildProcess } from 'node:child_process';
import type { ProcessInfo } from '../../system/process/processes.ts';
import type { ServerNotification } from './children.ts';

/** What a session's own hooks saw of how to reach it. It is stored, so it holds no secret. */
export type SessionAddress = Readonly<Record<string, string | undefined>>;

/** What goes into a message's envelope. */
export interface Letter {
  id: string;
  /** The sender's session id, or `agenthooks`. */
  from: string;
  text: string;
}

/** Every member is optional: a provider with none gets its messages from hooks, in the common envelope. */
export interface ProviderRelay {
  wrap?(letter: Letter): string;
  /** Reads how to reach the session. It runs in a hook call at session start, a prompt or a stop. */
  readAddress?(payload: unknown): SessionAddress;
  /** Whether nobody is watching this session. It runs in a hook call, and `agent` is the session's process. */
  isHeadless?(agent: ProcessInfo): boolean;
  /** Messages go beside a stop's reason, as context, and not in it. */
  takesContextOnStop?: boolean;
  /** A stop entry can wait in the background, and start a turn by exiting with 2. */
  wakesFromHook?: boolean;
  loadTransport?(): Promise<Transport>;
}

export interface TargetSession {
  id: string;
  root: string;
  cwd: string;
  address: SessionAddress;
  /** `unknown` when none of the session's hooks has shown us its process. */
  state: 'live' | 'ended' | 'unknown';
}

/** The name of the way into a session, or why there is none now. */
export type Route = { transport: string } | { reason: string };

export interface Transport {
  takesImages: boolean;
  /** It runs under the store's lock, so it must not wait. */
  chooseRoute(target: TargetSession): Route;
  /** Runs in the entry of `wakesFromHook`. Gives its session's id, if only that entry can wake the session. */
  findHeldSession?(payload: unknown): string | undefined;
  /**
   * Delivers a message, and returns once whatever it started has gone. To return or throw without `finish` means that
   * the agent closed.
   */
  deliver(errand: Errand): Promise<void>;
}

export type Phase = 'starting' | 'resuming' | 'connecting' | 'started';

export type SendResult =
  | { status: 'completed' }
  /**
   * After the `started` phase, `failed` is recorded as `failed-after-start`. Before it, it promises that no turn began.
   */
  | { status: 'failed' | 'failed-after-start'; error: string }
  | { status: 'skipped'; reason: string }
  /** The session's prompt hook will confirm it. If `durable`, it was put in a queue that outlives the agent. */
  | { status: 'handed-off'; durable: boolean };

/** Tracks and closes the process that a transport starts to run the session's turn. */
export interface Host {
  /** Variables for that process, which mark the hooks that it fires as relayed. */
  env: Record<string, string>;
  /** Records the process as the session's. Call it once the process has resumed the session. */
  attach(server: ChildProcess): void;
  observe(notification: ServerNotification): void;
  /** Resolves when no subagent or background command is left in it. */
  outlastChildren(server: ChildProcess): Promise<void>;
  /** Ends its stdin, and terminates it if it stays. */
  close(server: ChildProcess): Promise<void>;
}

/** One message that a relay worker is delivering, and the means for a transport to report on it. */
export interface Errand {
  messageId: string;
  envelope: string;
  images: readonly string[];
  target: TargetSession;
  transport: string;
  /** False for a result that may wake an open session, but not restart a closed one. */
  mayResume: boolean;
  /** The environment for the agent: ours, without what ties it to the sender's session, job or commit. */
  env: NodeJS.ProcessEnv;
  host: Host;
  /** Aborts when time runs out, or the worker is told to stop. */
  signal: AbortSignal;
  /**
   * Records the next phase. Throws when the message is no longer the worker's. `connecting` must come before anything
   * that could deliver it.
   */
  advance(phase: Phase, details?: { turnId?: string; handOffTo?: string }): void;
  /** Records how the delivery ended. Only the first call counts. */
  finish(result: SendResult): void;
  /** Takes the provider's stderr, whose end is kept if the delivery fails. */
  onStderr(text: string): void;
  log(message: string): void;
}
