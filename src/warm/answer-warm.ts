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
import { debug, debugError, holdDebug } from '../system/debug.ts';
import { limit } from '../system/limits.ts';
import { statePath } from '../system/paths.ts';
import type { Fence } from './fence.ts';
import type { Caller } from './request.ts';
import { isServed } from './served-events.ts';

export type ReadInvocation = (args: readonly string[]) => Invocation | undefined;

export interface WarmCall {
  caller: Caller;
  invocation: Invocation;
  payload: Buffer;
  ticket: Ticket;
  send(text: string): void;
}

// An empty FIFO takes this much without blocking, on macOS too.
const replyBytes = 8000;

/** The time that one call may keep the others waiting. */
export function callLimitMs(): number {
  return limit('warmCallMs', 250);
}

/** While the caller reads its payload, loads the config of its directory, which is nearly always the one it needs. */
export function loadAhead(caller: Caller, fence: Fence): Promise<LoadedAhead | undefined> {
  // After a failure the call meets the same obstacle, if it needs that config.
  return attemptAs(caller, fence, 'loading the config ahead', async (lower) => {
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
export async function answerWarm(
  { caller, invocation, payload, ticket, send }: WarmCall,
  fence: Fence,
): Promise<boolean> {
  const [state, allowedMs] = [statePath(), callLimitMs()];
  const isAnswered = await attemptAs(caller, fence, 'answering warm', async (lower) => {
    if (invocation.workerArgs || areHooksOff()) throw new Error('the call is --async, or hooks are off');
    if (statePath() !== state) throw new Error('the caller has another state directory');
    if (payload.length === 0) throw new Error('the payload is empty, or too large for the launcher to send');
    const input = { bytes: payload, overLimit: payload.length > payloadLimit() };
    const decoded = decodeInput(invocation, input);
    if (!isServed(commonEventOf(decoded.provider, decoded.call))) throw new Error('this event is not served');
    return transactAcross(async (store) => {
      const deadline = Date.now() + allowedMs;
      const { stdout, stderr, onWritten } = await answerCall(invocation, input, decoded);
      // The time limits are lower here, so running out of one is no verdict.
      const isLate = Date.now() >= deadline - 1;
      lower();
      if (isLate) throw new Error('the call took too long');
      if (stderr !== '' || !/^([^\n\0]+\n)?$/.test(stdout) || Buffer.byteLength(stdout) > replyBytes)
        throw new Error('the reply is more than one short line');
      if (onWritten) throw new Error('the reply carries messages, and only the caller can know that they arrived');
      // The shell reads a byte at a time, which takes as long as the rest of this transaction.
      send(stdout.slice(0, -1));
      recordWarmReply(store, ticket, stdout);
      debug('answered warm');
      return true;
    });
  });
  return isAnswered ?? false;
}

/** Runs `work` inside the fence. Undefined when it fails, and the caller's trace then says why. */
function attemptAs<Result>(
  caller: Caller,
  fence: Fence,
  what: string,
  work: (lower: () => void) => Promise<Result>,
): Promise<Result | undefined> {
  const traced = (lower: () => void): Promise<Result | undefined> =>
    work(lower).catch((error) => void debugError(what, error));
  // The fence itself fails only when the caller's directory is gone.
  return holdDebug(() => fence(caller, traced)).catch(() => undefined);
}
