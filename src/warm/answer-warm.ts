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
export async function loadAhead(caller: Caller, fence: Fence): Promise<LoadedAhead | undefined> {
  try {
    return await fence(caller, async (lower) => {
      const workspace = findInstalled(caller.cwd);
      const loaded = workspace && { cwd: caller.cwd, workspace, config: loadConfigInForce(workspace) };
      lower();
      return loaded;
    });
  } catch {
    // The call meets the same obstacle, if it needs that config.
    return undefined;
  }
}

/**
 * Sends the reply's text, which counts only if this returns true. It is one transaction, so going cold leaves nothing
 * behind.
 */
export async function answerWarm(
  { caller, invocation, payload, ticket, send }: WarmCall,
  fence: Fence,
): Promise<boolean> {
  const [state, allowedMs] = [statePath(), callLimitMs()];
  try {
    return await fence(caller, async (lower) => {
      if (invocation.workerArgs || statePath() !== state || areHooksOff()) return false;
      const input = { bytes: payload, overLimit: payload.length > payloadLimit() };
      const decoded = decodeInput(invocation, input);
      if (!isServed(commonEventOf(decoded.provider, decoded.call))) return false;
      return transactAcross(async (store) => {
        const deadline = Date.now() + allowedMs;
        const { stdout, stderr, onWritten } = await answerCall(invocation, input, decoded);
        const fits = stderr === '' && /^([^\n\0]+\n)?$/.test(stdout) && Buffer.byteLength(stdout) <= replyBytes;
        // Only the caller knows when the reply has been written, so nothing may hang on that.
        if (!fits || onWritten) throw new Error('the reply needs its own process');
        // The time limits are lower here, so running out of one is no verdict.
        if (Date.now() >= deadline - 1) throw new Error('the call took too long');
        lower();
        // The shell reads a byte at a time, which takes as long as the rest of this transaction.
        send(stdout.slice(0, -1));
        recordWarmReply(store, ticket, stdout);
        return true;
      });
    });
  } catch {
    return false;
  }
}
