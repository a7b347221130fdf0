import { startWorker } from '../detach/start-worker.ts';
import { openSecretsAround } from '../git/repository/project-secrets.ts';
import { ensureSession, readSession, sessionKey } from '../sessions/session.ts';
import { type Store, transact } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { identify } from '../system/process/processes.ts';
import { countRound } from './finding-holds.ts';
import { type Draft, isDelivered, isWithWorker, type Message } from './message.ts';
import { findByKey, insertMessage, saveMessage, selectById } from './message-store.ts';
import { endAttempt, readMessage } from './ownership.ts';
import { chooseRoute, prepareSending, type Sending } from './route.ts';
import { countWakeUp } from './targets.ts';

export interface WorkerOrder {
  id: string;
  /** The pid that holds the message until the worker does. */
  sender: number;
  depth: number;
}

/** Stores the message with its secrets masked, and only then tries to deliver it. */
export async function sendMessage(draft: Draft, { direct }: { direct?: boolean }): Promise<Message> {
  const sending = await prepareSending(draft.target, direct);
  const text = openSecretsAround(draft.root).mask(draft.text);
  const { message, isNew } = transact((store) => storeMessage(store, { ...draft, text }, sending));
  return isNew ? startRelayWorker(message, sending) : message;
}

/**
 * Stores and routes a message, whose text must be masked. A new one then goes to `startRelayWorker`. A key that has
 * been used gives the message that used it.
 */
export function storeMessage(store: Store, draft: Draft, sending: Sending): { message: Message; isNew: boolean } {
  const { target, root } = draft;
  if (!readSession(store, sessionKey(target))) ensureSession(store, target, { root, cwd: root });
  const existing = findByKey(store, draft);
  if (!existing) return { message: beginAttempt(store, insertMessage(store, draft), sending), isNew: true };
  debug(`no message is stored: ${existing.id} has the same key`);
  return { message: readMessage(store, existing.id), isNew: false };
}

/** Tries to deliver a message again. The last attempt may have got through, and the caller takes that risk. */
export async function retryMessage(id: string): Promise<Message> {
  const sending = await prepareSending(transact((store) => readMessage(store, id)).target);
  const retried = transact((store) => {
    const message = readMessage(store, id);
    if (isDelivered(message)) throw new Error(`${message.id} has been delivered.`);
    const { status, worker } = message.attempt;
    if (isWithWorker(message) || status === 'handed-off' || message.outbox?.status === 'claimed') {
      throw new Error(`${message.id} is being delivered: it is ${message.outbox?.status ?? status}.`);
    }
    if (worker) throw new Error(`the last worker for ${message.id} is still closing. Try again in a few seconds.`);
    return beginAttempt(store, message, sending);
  });
  return startRelayWorker(retried, sending);
}

/** Routes a message: to a worker, which `startRelayWorker` must then start, or to the outbox. */
export function beginAttempt(store: Store, message: Message, sending: Sending): Message {
  const route = chooseRoute(store, message, sending);
  if ('reason' in route) {
    message.attempt = { status: 'skipped' };
    endAttempt(store, message, { status: 'skipped', ...route });
    return message;
  }
  debug(`${message.id} goes to ${sessionKey(message.target)} by ${route.transport}`);
  const attachesImages = sending.transport?.takesImages;
  message.attempt = { status: 'queued', phase: 'queued', ...route, attachesImages, worker: identify(process.pid) };
  message.outbox = undefined;
  countWakeUp(store, sessionKey(message.target), 1);
  countRound(store, sessionKey(message.target), [message], 1);
  saveMessage(store, message);
  return message;
}

/** Starts the worker for a queued message, and passes the message to it. Any other message is returned as it is. */
export function startRelayWorker(queued: Message, { depth }: Sending): Message {
  if (queued.attempt.status !== 'queued') return queued;
  const order: WorkerOrder = { id: queued.id, sender: process.pid, depth };
  let pid: number | undefined;
  let error: string | undefined;
  try {
    // The sender's directory may be a worktree that is about to be removed.
    pid = startWorker({ kind: 'relay', payload: JSON.stringify(order), cwd: '/' });
  } catch (cause) {
    error = describeError(cause);
  }
  return transact((store) => {
    const message = selectById(store, queued.id);
    if (message.attempt.worker?.pid !== process.pid) return message;
    message.attempt.worker = pid === undefined ? undefined : identify(pid);
    if (message.attempt.worker || !isWithWorker(message)) saveMessage(store, message);
    else endAttempt(store, message, { status: 'failed', error });
    return message;
  });
}
