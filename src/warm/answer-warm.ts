import { payloadLimit } from '../detach/handoff.ts';
import { answerCall } from '../hooks/agent/answer-call.ts';
import { commonEventOf } from '../hooks/agent/decode/create-event.ts';
import { findInstalled } from '../hooks/agent/decode/locate-workspace.ts';
import { decodeInput } from '../hooks/agent/decode/open-exchange.ts';
import type { Invocation, LoadedAhead } from '../hooks/agent/reply/reply.ts';
import { loadConfigInForce } from '../hooks/match/load-config.ts';
import { areHooksOff } from '../hooks/match/switches.ts';
import { transactAcross } from '../store/store.ts';
import { recordWarmReply, type Ticket } from '../store/warm-replies.ts';
import { debug, debugError, type HeldTrace, holdDebug, isDebugging, releaseDebug } from '../system/debug.ts';
import { limit } from '../system/limits.ts';
import { statePath } from '../system/paths.ts';
import { type Fence, GoCold } from './fence.ts';
import type { Caller } from './request.ts';
import { isServed } from './served-events.ts';

export type ReadInvocation = (args: readonly string[]) => Invocation | undefined;

interface WarmCall {
  caller: Caller;
  invocation: Invocation;
  payload: Buffer;
  ticket: Ticket;
  /** Its trace so far, from `loadAhead`. */
  trace: HeldTrace;
  send(text: string): void;
}

// An empty FIFO takes this much without blocking, on macOS too.
const replyBytes = 8000;
// V8's default, and so as many as a cold call shows.
const tracedFrames = 10;

/** The time that one call may keep the others waiting. */
export function callLimitMs(): number {
  return limit('warmCallMs', 250);
}

/** While the caller reads its payload, loads the config of its directory, which is nearly always the one it needs. */
export function loadAhead(caller: Caller, trace: HeldTrace, fence: Fence): Promise<LoadedAhead | undefined> {
  // After a failure the call meets the same obstacle, if it needs that config.
  return attemptAs({ caller, trace }, fence, async (lower) => {
    const workspace = findInstalled(caller.cwd);
    const loaded = workspace && { cwd: caller.cwd, workspace, config: loadConfigInForce(workspace) };
    lower();
    return loaded;
  });
}

/**
 * Answers a call and sends the reply's text, which counts only if this returns true. It is one transaction, so going
 * cold leaves nothing behind.
 */
export async function answerWarm(call: WarmCall, fence: Fence): Promise<boolean> {
  const { invocation, payload, ticket, send } = call;
  const [state, allowedMs] = [statePath(), callLimitMs()];
  const answer = async (lower: () => void): Promise<boolean> => {
    if (invocation.workerArgs) throw new GoCold('the call is --async');
    if (areHooksOff()) throw new GoCold('hooks are off');
    if (statePath() !== state) throw new GoCold('the caller has another state directory');
    if (payload.length === 0) throw new GoCold('the payload is empty, or too large for the launcher to send');
    const input = { bytes: payload, overLimit: payload.length > payloadLimit() };
    const decoded = decodeInput(invocation, input);
    if (!isServed(commonEventOf(decoded.provider, decoded.call)))
      throw new GoCold('the worker does not serve this event');
    return transactAcross(async (store) => {
      const deadline = Date.now() + allowedMs;
      const { stdout, stderr, onWritten } = await answerCall(invocation, input, decoded);
      // The time limits are lower here, so running out of one is no verdict.
      const isLate = Date.now() >= deadline - 1;
      lower();
      if (isLate) throw new GoCold('the call took too long');
      if (stderr !== '' || !/^([^\n\0]+\n)?$/.test(stdout) || Buffer.byteLength(stdout) > replyBytes)
        throw new GoCold('the reply is more than one short line');
      if (onWritten) throw new GoCold('the reply carries messages, and only the caller can know that they arrived');
      // The shell reads a byte at a time, which takes as long as the rest of this transaction.
      send(stdout.slice(0, -1));
      recordWarmReply(store, ticket, stdout);
      debug('answered warm');
      return true;
    });
  };
  const isAnswered = await attemptAs(call, fence, answer, traceGoingCold);
  releaseDebug(call.trace);
  return isAnswered ?? false;
}

/**
 * Runs `work` inside the fence, and adds its trace to `trace`. Undefined when it fails. The held lines are then dropped,
 * because they describe work that does not count, and `onFailure` may say why.
 */
function attemptAs<Result>(
  { caller, trace }: Pick<WarmCall, 'caller' | 'trace'>,
  fence: Fence,
  work: (lower: () => void) => Promise<Result>,
  onFailure?: (error: unknown) => void,
): Promise<Result | undefined> {
  const traced = async (lower: () => void): Promise<Result | undefined> => {
    const { stackTraceLimit } = Error;
    if (isDebugging()) Error.stackTraceLimit = tracedFrames;
    try {
      return await work(lower);
    } catch (error) {
      trace.length = 0;
      onFailure?.(error);
      return undefined;
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
  };
  // The fence itself fails only when the caller's directory is gone.
  return holdDebug(trace, () => fence(caller, traced)).catch(() => undefined);
}

function traceGoingCold(error: unknown): void {
  if (error instanceof GoCold) debug(`going cold: ${error.message}`);
  else debugError('going cold: answering warm', error);
}
