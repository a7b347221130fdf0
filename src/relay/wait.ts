import { transact } from '../store/store.ts';
import { sleep } from '../system/wait.ts';
import { isWithWorker, type Message } from './message.ts';
import { endAttempt, readMessage } from './ownership.ts';

/** Waits for a turn to start or the attempt to end. If time runs out before anything was sent, the outbox takes over. */
export async function waitForStart(id: string, waitMs: number): Promise<{ message: Message; waitTimedOut?: true }> {
  for (const deadline = Date.now() + waitMs; ; await sleep(25)) {
    const result = transact((store) => {
      const message = readMessage(store, id);
      const { status } = message.attempt;
      if (status === 'started' || !(isWithWorker(message) || status === 'handed-off')) return { message };
      if (Date.now() < deadline) return undefined;
      const isUnsent = status !== 'connecting' && status !== 'handed-off';
      if (isUnsent && message.fallback) endAttempt(store, message, { status: 'timeout-before-start' });
      return { message, waitTimedOut: true as const };
    });
    if (result) return result;
  }
}
