// What a provider adds so that messages can reach its sessions when no hook is running.
import type { ChildProcess } from 'node:child_process';
import type { ProcessInfo } from '../../system/process/processes.ts';
import type { ServerNotification } from './children.ts';

/** What a session's own hooks saw of how to reach it. It is stored, so it holds no secret. */
export type SessionAddress = Readonly<Record<string, string | undefined>>;

export interface Letter {
  id: string;
  /** The sender's session id, or `agenthooks`. */
  from: string;
  text: string;
}

/** Every member is optional: a provider with none gets its messages from hooks, in the common envelope. */
export interface ProviderRelay {
  wrap?(letter: Letter): string;
  /** In a hook call at session start, a prompt or a stop. */
  readAddress?(payload: unknown): SessionAddress;
  /** In a hook call: nobody is watching this session. `agent` is its process. */
  isHeadless?(agent: ProcessInfo): boolean;
  /** Messages go beside a stop's reason, as context, and not in it. */
  takesContextOnStop?: boolean;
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

export interface Transport {
  takesImages: boolean;
  /** The transport's name, or why there is no way in now. It runs under the store's lock, so it must not wait. */
  chooseRoute(target: TargetSession): { transport: string } | { reason: string };
  /** Returns once whatever it started has gone. To return or throw without `finish` means that the provider closed. */
  deliver(errand: Errand): Promise<void>;
}

export type Phase = 'starting' | 'resuming' | 'connecting' | 'started';

export type SendResult =
  | { status: 'completed' }
  /** `failed` is recorded as `failed-after-start` if the errand has advanced to `started`. Otherwise no turn may have begun. */
  | { status: 'failed' | 'failed-after-start'; error: string }
  | { status: 'skipped'; reason: string }
  /** The session's prompt hook will confirm it. A `durable` holder keeps it for as long as that takes. */
  | { status: 'handed-off'; durable: boolean };

/** For a process that the transport starts to run the session's turn. */
export interface Host {
  /** Makes the hooks that it fires known as the relay's. */
  env: Record<string, string>;
  /** Once it has the session. */
  attach(server: ChildProcess): void;
  observe(notification: ServerNotification): void;
  /** Settles when no subagent or background command is left in it. */
  outlastChildren(server: ChildProcess): Promise<void>;
  /** End of stdin, then SIGTERM, then SIGKILL. */
  close(server: ChildProcess): Promise<void>;
}

/** One message in a worker's hands. */
export interface Errand {
  messageId: string;
  envelope: string;
  images: readonly string[];
  target: TargetSession;
  transport: string;
  /** False for a result that may wake an open session, but not restart a closed one. */
  mayResume: boolean;
  /** For the provider's process: ours, without what ties it to the sender's session, job or commit. */
  env: NodeJS.ProcessEnv;
  host: Host;
  /** Aborts when time runs out, or the worker is told to stop. */
  signal: AbortSignal;
  /** Throws when the message is no longer the worker's. `connecting` must come before anything that could deliver it. */
  advance(phase: Phase, details?: { turnId?: string; handOffTo?: string }): void;
  /** Records how the delivery ended. Only the first call counts. */
  finish(result: SendResult): void;
  /** Takes the provider's stderr, whose end is kept if the delivery fails. */
  onStderr(text: string): void;
  log(message: string): void;
}
