import { type Store, transact } from '../store/store.ts';
import { debugError } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { limit } from '../system/limits.ts';
import { whileInterruptible } from '../system/process/interruption.ts';
import { identify } from '../system/process/processes.ts';
import { sleep } from '../system/wait.ts';
import { createErrand, type WorkerErrand } from './errand.ts';
import { recheckMessages } from './finding-messages.ts';
import type { Message } from './message.ts';
import { saveMessage, selectById } from './message-store.ts';
import { endAttempt } from './ownership.ts';
import { prepareSending, type Sending } from './route.ts';
import type { WorkerOrder } from './send.ts';
import { releaseSession } from './session-hold.ts';
import { readTarget } from './targets.ts';

/** Delivers one message, and then starts a worker for the next one that had to wait for it. */
export async function runRelayWorker(payload: Buffer): Promise<void> {
  const order: WorkerOrder = JSON.parse(payload.toString());
  const taken = transact((store) => takeOver(store, order));
  if (!taken) return;
  const sending = { ...(await prepareSending(taken.target)), depth: order.depth };
  recheckMessages([taken]);
  const message = transact((store) => selectById(store, taken.id));
  if (message.attempt.reason !== 'findings-closed')
    await whileInterruptible((interruption) => deliver(message, sending, interruption));
  releaseSession(message.id, sending);
}

/** Takes the message over from its sender. Undefined if another process has it by now. */
function takeOver(store: Store, { id, sender }: WorkerOrder): Message | undefined {
  const message = selectById(store, id);
  const holder = message.attempt.worker?.pid;
  if (holder !== sender && holder !== process.pid) return undefined;
  message.attempt.worker = identify(process.pid);
  saveMessage(store, message);
  return message;
}

async function deliver(message: Message, sending: Sending, interruption: AbortSignal): Promise<void> {
  const timeout = new AbortController();
  const errand = createErrand(message, sending, AbortSignal.any([interruption, timeout.signal]));
  const expire = (): void => {
    errand.cutShort('timeout');
    timeout.abort();
  };
  const expireUnlessStarted = (): void => {
    if (transact((store) => selectById(store, message.id)).attempt.phase !== 'started') expire();
  };
  const overallMs = Math.min(Number(process.env.AGENTHOOKS_RELAY_TIMEOUT_MS) || 20 * 60_000, 2 ** 31 - 1);
  const timers = [setTimeout(expire, overallMs), setTimeout(expireUnlessStarted, limit('relayStartMs', 60_000))];
  try {
    await sending.transport?.deliver(errand);
    errand.cutShort('closed');
  } catch (error) {
    debugError(`delivering ${message.id}`, error);
    errand.cutShort('closed', describeError(error));
  }
  while (!transact((store) => resolveHandOff(store, errand))) await sleep(100);
  for (const timer of timers) clearTimeout(timer);
}

/**
 * Decides what became of a handed-off message. False while the session may still take it, during which no second worker
 * wakes that session.
 */
function resolveHandOff(store: Store, { messageId, target, signal }: WorkerErrand): boolean {
  const message = selectById(store, messageId);
  if (message.attempt.status !== 'handed-off') return true;
  const { state, turn } = readTarget(store, message);
  if (state !== 'ended' && !signal.aborted) return false;
  if (message.attempt.durable) return true;
  // A session that ended without beginning another turn cannot have read it.
  endAttempt(store, message, {
    status: state === 'ended' && turn === target.turn ? 'closed-before-start' : 'unconfirmed',
  });
  return true;
}
