import { payloadLimit } from '../../detach/handoff.ts';
import { type Store, transactAcross } from '../../store/store.ts';
import { recordWarmReply, type Ticket } from '../../store/warm-replies.ts';
import { limit } from '../../system/limits.ts';
import { statePath } from '../../system/paths.ts';
import { answerAgent } from '../agent/answer-agent.ts';
import { commonEventOf } from '../agent/create-event.ts';
import { decodeInput } from '../agent/prepare-call.ts';
import type { Delivery } from '../agent/reply.ts';
import { areHooksOff } from '../switches.ts';
import type { Fence } from './fence.ts';
import type { WarmRequest } from './request.ts';
import { isServed } from './served-events.ts';

export type ReadDelivery = (args: readonly string[]) => Delivery | undefined;

export interface WarmCall {
  request: WarmRequest;
  delivery: Delivery | undefined;
  ticket: Ticket;
}

// An empty FIFO takes this much without blocking, on macOS too.
const replyBytes = 8000;

/** The time that one call may keep the others waiting. */
export function callLimitMs(): number {
  return limit('warmCallMs', 250);
}

/** The reply's one line, or undefined for "go cold". It is one transaction, so going cold leaves nothing behind. */
export async function answerWarm({ request, delivery, ticket }: WarmCall, fence: Fence): Promise<string | undefined> {
  if (!delivery || delivery.workerArgs) return undefined;
  const [state, allowedMs] = [statePath(), callLimitMs()];
  const input = { bytes: request.payload, overLimit: false };
  try {
    return await fence(request, async (check) => {
      if (statePath() !== state || areHooksOff() || input.bytes.length > payloadLimit()) return undefined;
      const { provider, call } = decodeInput(delivery, input);
      if (!isServed(commonEventOf(provider, call))) return undefined;
      return transactAcross(async (store) => {
        const deadline = Date.now() + allowedMs;
        const { stdout, stderr, onWritten } = await answerAgent(delivery, input);
        // Only the caller knows when the reply has been written, so nothing may hang on that.
        const changes = countChanges(store);
        onWritten?.();
        const fits = stderr === '' && /^([^\n\0]+\n)?$/.test(stdout) && Buffer.byteLength(stdout) <= replyBytes;
        if (!fits || countChanges(store) !== changes) throw new Error('the reply needs its own process');
        // The time limits are lower here, so running out of one is no verdict.
        if (Date.now() >= deadline - 1) throw new Error('the call took too long');
        check();
        recordWarmReply(store, ticket, stdout);
        return stdout.slice(0, -1);
      });
    });
  } catch {
    return undefined;
  }
}

function countChanges(store: Store): number | undefined {
  return store.get<{ changes: number }>('SELECT total_changes() AS changes')?.changes;
}
