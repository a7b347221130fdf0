import type { Store } from '../store/store.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';
import type { Message } from './message.ts';
import { saveMessage } from './message-store.ts';
import { readMessage } from './ownership.ts';

export interface Claim {
  id: string;
  token: string;
}

export function isClaimable({ outbox }: Message): boolean {
  return outbox?.status === 'pending';
}

/** Claims a message, which must be claimable. A claim with a `claimer` lapses as soon as that process is gone. */
export function claimMessage(store: Store, message: Message, claimer?: ProcessIdentity): Claim {
  const { token } = store.get('SELECT lower(hex(randomblob(16))) AS token') as { token: string };
  message.outbox = { status: 'claimed', at: Date.now(), token, claimer };
  saveMessage(store, message);
  return { id: message.id, token };
}

/** Records that a claimed message was sent or has failed. Repeating the same call changes nothing. */
export function resolveClaim(store: Store, { id, token }: Claim, status: 'sent' | 'failed', reason?: string): Message {
  const message = readMessage(store, id);
  const { outbox } = message;
  if (!outbox) throw new Error(`${message.id} is not in the outbox: it is ${message.attempt.status}.`);
  if (outbox.token !== token) {
    throw new Error(`that token is not the current claim on ${message.id}, which is ${outbox.status}.`);
  }
  if (outbox.status === status) return message;
  if (outbox.status !== 'claimed') throw new Error(`${message.id} cannot become ${status}: it is ${outbox.status}.`);
  message.outbox = { status, at: Date.now(), token, reason };
  saveMessage(store, message);
  return message;
}
