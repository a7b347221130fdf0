// The hooks' side of delivery. It is on the per-event path: with nothing waiting, each function makes one query.

import { repositoryProvider, type SessionName, sessionKey } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { identify } from '../system/process/processes.ts';
import { hookTextBytes, renderEnvelope } from './envelope.ts';
import { awaitsPrompt, type Message } from './message.ts';
import { saveMessage, selectMessages } from './message-store.ts';
import { type Claim, claimMessage, isClaimable } from './outbox.ts';
import { isAddressedTo, listOpenMessages } from './ownership.ts';

export interface Drained {
  text: string;
  claims: Claim[];
}

const leadBytes = 200;

/** With `root`, the repository session's too. */
export function listWaiting(store: Store, session: string, root?: string): Message[] {
  const repository = sessionKey({ provider: repositoryProvider, id: root ?? '' });
  return listOpenMessages(store, session, root).filter(
    (message) => isClaimable(message) && (isAddressedTo(message, session) || isAddressedTo(message, repository)),
  );
}

/** Claims the oldest messages that fit in a reply beside `usedBytes` of other text, or one that would never fit. */
export function claimForReply(store: Store, waiting: readonly Message[], provider: string, usedBytes: number): Drained {
  const claimer = identify(process.pid);
  const envelopes: string[] = [];
  const claims: Claim[] = [];
  let bytes = usedBytes;
  for (const message of waiting) {
    const envelope = renderEnvelope(message, provider);
    bytes += Buffer.byteLength(envelope) + 2;
    // The session's own message can wait for its stop, where only a short lead goes before it.
    const canWait = usedBytes > leadBytes && message.target.provider !== repositoryProvider;
    if (bytes > hookTextBytes && (claims.length > 0 || canWait)) break;
    envelopes.push(envelope);
    claims.push(claimMessage(store, message, claimer));
  }
  for (const [index, { id }] of waiting.entries())
    debug(index < claims.length ? `${id} goes in this hook's reply` : `${id} waits: this hook's reply has no room`);
  return { text: envelopes.join('\n\n'), claims };
}

/** A prompt that holds a message which was handed to the provider is the proof that it arrived. */
export function confirmHandOff(store: Store, session: string, prompt: string): void {
  // A transport may have added some, to keep a mention from being expanded.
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

/** For a conversation that goes on under a new id. */
export function passMessagesOn(store: Store, from: string, to: SessionName): void {
  for (const message of selectMessages(store, 'session = ? AND deliveredAt IS NULL', from)) {
    saveMessage(store, { ...message, target: to });
  }
  store.run('UPDATE OR IGNORE messages SET keyScope = ? WHERE keyScope = ?', sessionKey(to), from);
}
