// A message has one owner at a time: a worker, the provider that it was handed to, or the outbox.

import { isConfined } from '../jobs/confinement.ts';
import { repositoryProvider, sessionKey } from '../sessions/session.ts';
import { query, type Store, transact } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { limit } from '../system/limits.ts';
import { isAlive } from '../system/process/processes.ts';
import { countRound, findHold } from './finding-holds.ts';
import { type Attempt, type AttemptStatus, isWithWorker, type Message } from './message.ts';
import { saveMessage, selectById, selectMessages } from './message-store.ts';
import { countWakeUp, readTarget } from './targets.ts';

export type AttemptEnding = Pick<Attempt, 'status' | 'reason' | 'error' | 'durable'>;

/** Ends the attempt at direct delivery. The outbox takes the message only when it is certain that no turn began. */
export function endAttempt(store: Store, message: Message, ending: AttemptEnding): void {
  const { status, reason } = ending;
  const neverStarted = status === 'skipped' || status === 'failed' || status.endsWith('-before-start');
  if (neverStarted && message.attempt.phase) {
    countWakeUp(store, sessionKey(message.target), -1);
    countRound(store, sessionKey(message.target), [message], -1);
  }
  Object.assign(message.attempt, ending);
  if (neverStarted && message.fallback && reason !== 'depth-limit')
    message.outbox = { status: 'pending', at: Date.now() };
  const fallback = message.outbox ? ', so it waits in the outbox' : '';
  debug(`direct delivery of ${message.id} ends as ${status}${reason ? ` (${reason})` : ''}${fallback}`);
  passOnOrphanedResult(store, message);
  saveMessage(store, message);
}

/** The status for an attempt that ends here because time ran out, or because the agent or the worker went away. */
export function cutShortStatus({ attempt: { status } }: Message, cause: 'timeout' | 'closed'): AttemptStatus {
  if (status === 'connecting' || status === 'handed-off') return 'unconfirmed';
  return status === 'started' ? `${cause}-after-start` : `${cause}-before-start`;
}

/**
 * Runs work that reads messages. That takes a transaction, since reading brings their records up to date, except in a
 * sandbox, where the state is read-only.
 */
export function inspectMessages<Result>(work: (store: Store) => Result): Result {
  return isConfined() ? query(work) : transact(work);
}

export function readMessage(store: Store, id: string): Message {
  return reconcile(store, selectById(store, id));
}

/** The messages that are not done with, oldest first. With `root`, also those of every other session in that worktree. */
export function listOpenMessages(store: Store, session: string, root?: string): Message[] {
  const found =
    root === undefined
      ? selectMessages(store, 'session = ? AND open = 1', session)
      : selectMessages(store, '(session = ? AND open = 1) OR (root = ? AND open = 1)', session, root);
  return found.map((message) => reconcile(store, message));
}

export function listMessages(store: Store, session: string): Message[] {
  return selectMessages(store, 'session = ?', session).map((message) => reconcile(store, message));
}

export function isAddressedTo(message: Message, session: string): boolean {
  return sessionKey(message.target) === session;
}

/**
 * Brings a message's record up to date with a worker that has died or a claim that has lapsed. No daemon watches those,
 * so every reader does this.
 */
function reconcile(store: Store, message: Message): Message {
  // From inside a sandbox every process looks gone.
  if (isConfined()) return message;
  const { attempt, outbox } = message;
  if (attempt.worker && !isAlive(attempt.worker)) {
    attempt.worker = undefined;
    const isUnresolved = isWithWorker(message) || (attempt.status === 'handed-off' && !attempt.durable);
    if (isUnresolved)
      endAttempt(store, message, { status: cutShortStatus(message, 'closed'), error: 'the worker died' });
    else saveMessage(store, message);
  }
  if (outbox?.status === 'claimed') {
    const hasLapsed = Date.now() - outbox.at >= limit('claimMs', 5 * 60_000);
    if (hasLapsed || (outbox.claimer && !isAlive(outbox.claimer))) {
      message.outbox = { status: 'pending', at: Date.now() };
      saveMessage(store, message);
    }
  }
  if (passOnOrphanedResult(store, message)) saveMessage(store, message);
  return message;
}

/**
 * Readdresses a hook's result to the repository session if its own has ended, so that whoever works in that worktree
 * next gets it. True if it did.
 */
function passOnOrphanedResult(store: Store, message: Message): boolean {
  const { result, outbox, target, root, attempt } = message;
  if (!result || outbox?.status !== 'pending' || target.provider === repositoryProvider) return false;
  // A result that may resume its session stays: it is only waiting for the worker or the review ahead of it.
  if (result.resume && attempt.reason === 'session-busy' && hasLiveWorker(store, message)) return false;
  if (result.resume && attempt.reason === 'review-pending' && findHold(store, message, sessionKey(target)))
    return false;
  if (attempt.reason !== 'session-ended' && readTarget(store, message).state !== 'ended') return false;
  debug(`${message.id} passes to the repository session, since ${sessionKey(target)} has ended`);
  message.target = { provider: repositoryProvider, id: root };
  return true;
}

export function hasLiveWorker(store: Store, { target }: Pick<Message, 'target'>): boolean {
  const open = selectMessages(store, 'session = ? AND open = 1', sessionKey(target));
  return open.some(({ attempt: { worker } }) => worker && isAlive(worker));
}
