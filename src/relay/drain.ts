// Delivers the outbox's messages in a hook's reply. It is on the per-event path: with nothing waiting, each function
// makes one query.

import { repositoryProvider, type SessionName, sessionKey } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { identify } from '../system/process/processes.ts';
import { hookTextBytes, leadBytes, renderEnvelope } from './envelope.ts';
import { findHold } from './finding-holds.ts';
import { awaitsPrompt, type Message } from './message.ts';
import { saveMessage, selectMessages } from './message-store.ts';
import { type Claim, claimMessage, isClaimable } from './outbox.ts';
import { isAddressedTo, listOpenMessages } from './ownership.ts';

export interface Drained {
  text: string;
  claims: Claim[];
}

/**
 * Lists the messages that a session may take from its outbox. With `root`, also those of that worktree's repository session.
 */
export function listWaiting(store: Store, session: string, root?: string): Message[] {
  const repository = sessionKey({ provider: repositoryProvider, id: root ?? '' });
  return listOpenMessages(store, session, root).filter(
    (message) =>
      isClaimable(message) &&
      (isAddressedTo(message, session) || isAddressedTo(message, repository)) &&
      !findHold(store, message, session),
  );
}

/**
 * Claims the oldest messages that fit in a reply beside `usedBytes` of other text. A first message that is too long
 * goes anyway, unless the stop will have more room for it.
 */
export function claimForReply(store: Store, waiting: readonly Message[], provider: string, usedBytes: number): Drained {
  const claimer = identify(process.pid);
  const envelopes: string[] = [];
  const claims: Claim[] = [];
  let bytes = usedBytes;
  for (const message of waiting) {
    const envelope = renderEnvelope(message, provider);
    bytes += Buffer.byteLength(envelope) + 2;
    // A session's own message can wait for its stop, where at most `leadBytes` of text go before it.
    const canWait = usedBytes > leadBytes && message.target.provider !== repositoryProvider;
    if (bytes > hookTextBytes && (claims.length > 0 || canWait)) break;
    envelopes.push(envelope);
    claims.push(claimMessage(store, message, claimer));
  }
  for (const [index, { id }] of waiting.entries())
    debug(index < claims.length ? `${id} goes in this hook's reply` : `${id} waits: this hook's reply has no room`);
  return { text: envelopes.join('\n\n'), claims };
}

/** Marks a handed-off message as delivered when it shows up in this prompt. */
export function confirmHandOff(store: Store, session: string, prompt: string): void {
  // Backslashes are ignored, since a transport may have added some to keep a mention from being expanded.
  const dropBackslashes = (text: string): string => text.replaceAll('\\', '');
  const arrived = selectMessages(store, 'session = ? AND open = 1', session)
    .filter(awaitsPrompt)
    .find((message) =>
      dropBackslashes(prompt).includes(
        dropBackslashes(renderEnvelope(message, message.target.provider, message.attempt.attachesImages)),
      ),
    );
  if (!arrived) return;
  Object.assign(arrived.attempt, { status: 'completed', error: undefined });
  saveMessage(store, arrived);
}

/** Readdresses a session's undelivered messages, for a conversation that goes on under a new id. */
export function passMessagesOn(store: Store, from: string, to: SessionName): void {
  for (const message of selectMessages(store, 'session = ? AND deliveredAt IS NULL', from)) {
    saveMessage(store, { ...message, target: to });
  }
  store.run('UPDATE OR IGNORE messages SET keyScope = ? WHERE keyScope = ?', sessionKey(to), from);
}
