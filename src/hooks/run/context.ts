import type { AgentCall } from '../../builtins/guard.ts';
import type { ConfiguredHook } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { HookEvent } from '../../protocol/event.ts';
import type { Verdict } from '../../protocol/verdict.ts';
import { limit } from '../../system/limits.ts';
import type { ProcessEnding, ProcessRequest } from '../../system/process/run-process.ts';
import type { Selection } from '../match/select-hooks.ts';

export function backgroundTimeoutMs(): number {
  return limit('backgroundHookMs', 30 * 60_000);
}

/** What the hooks of one event share. */
export interface RunContext {
  event: HookEvent;
  workspace: Workspace;
  /** The environment that hooks start from. */
  env: NodeJS.ProcessEnv;
  /** On an agent's event, for the built-in guards. */
  agent?: AgentCall;
  /** Git's arguments to its hook. */
  args?: readonly string[];
  /** What a command reads; by default the event as JSON. */
  stdin?: string | Uint8Array;
  /** For `{commit}`; HEAD by default. */
  commit?: string;
  /** For `{branch}`; the one checked out by default. */
  branch?: string;
  defaultTimeoutMs?: number;
  /** A time, as `Date.now()` gives it, by which every hook must have ended. */
  deadline?: number;
  signal?: AbortSignal;
  /** A fixer that changes a file fails, as `run --check` asks. */
  failsOnFix?: boolean;
  /** Takes the place of `runProcess`, so that a job or a commit can supervise the hook's processes. */
  runProcess?: (request: ProcessRequest) => Promise<ProcessEnding>;
  /** Runs an `agent` hook and waits for it, where it does not go to the background. */
  awaitDispatch?: (selection: Selection, context: RunContext) => Promise<ActionResult>;
  /** Runs `open-findings`, on the events that can wait for a review. */
  checkFindings?: (hook: ConfiguredHook, context: RunContext) => Promise<ActionResult>;
  /** Hooks without a timeout stay in our process group, so that they can use /dev/tty. */
  sharesTerminal?: boolean;
  /** The hooks' output is printed on a terminal that has colour. */
  showsColor?: boolean;
  /** A person is at the terminal, so `interactive` hooks get it. */
  isAttended?: boolean;
  /** The results of this event's hooks that have run already, for `after`. */
  earlier?: readonly HookResult[];
}

export interface ActionResult {
  /** `failed` is the hook's answer. `crashed` means it gave none: it could not run, was killed, or ran out of time. */
  status: 'passed' | 'failed' | 'crashed' | 'cancelled';
  /** What the hook itself said; empty for a plain command. */
  verdict: Verdict;
  output: string;
  /** In a few words, such as `exit 1` or `timed out after 2m`. */
  cause?: string;
  /** It seems to have failed or crashed for want of the project's dependencies, and its output says so. */
  lacksDependencies?: boolean;
  /** It did not run, because it had passed on the same content. */
  cached?: boolean;
  /** With `cached`, how long the real run took. */
  savedMs?: number;
  /** It did not run, because of this key, and `cause` says more. Its status is `passed`, since it holds nothing up. */
  skipped?: 'if' | 'after';
  /** The files whose content a fixer changed. On an agent's event, only those that it was given. */
  changed?: string[];
}

/** The result of a hook that was not started, because the run had been interrupted. */
export const interrupted: ActionResult = { status: 'cancelled', verdict: {}, output: '', cause: 'interrupted' };

export function answerFromCache(savedMs: number): ActionResult {
  return { status: 'passed', verdict: {}, output: '', cached: true, savedMs };
}

export interface HookResult extends ActionResult {
  hook: ConfiguredHook;
  durationMs: number;
}
