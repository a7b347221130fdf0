import type { Phase } from '../providers/contracts/relay.ts';
import type { SessionName } from '../sessions/session.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';

/** While a message has one of these, a worker owns it. In order. */
const workerStatuses = ['queued', 'starting', 'resuming', 'connecting', 'started'] as const;

export type AttemptStatus =
  | (typeof workerStatuses)[number]
  | 'skipped'
  | 'handed-off'
  | 'completed'
  | 'failed'
  | 'unconfirmed'
  | 'failed-after-start'
  | `${'timeout' | 'closed'}-${'before' | 'after'}-start`;

export interface OutboxItem {
  status: 'pending' | 'claimed' | 'sent' | 'failed';
  /** When it got that status. */
  at: number;
  token?: string;
  /** The hook call that holds the claim, which lapses with it. */
  claimer?: ProcessIdentity;
  reason?: string;
}

/** What a sender gives. */
export interface Draft {
  target: SessionName;
  root: string;
  from: string;
  text: string;
  images: string[];
  key?: string;
  /** Set for a hook's result. */
  result?: { job: string; resume: boolean };
  /** The outbox takes it when direct delivery does not. */
  fallback: boolean;
}

/** How the latest attempt at direct delivery stands. */
export interface Attempt {
  status: AttemptStatus;
  reason?: string;
  transport?: string;
  phase?: Phase | 'queued';
  turnId?: string;
  error?: string;
  /** The transport attaches the images, so the text does not name them. */
  attachesImages?: boolean;
  /** The transport only passes it on, and the session's prompt hook confirms it. */
  awaitsPrompt?: boolean;
  /** Its holder keeps it until the session takes it. */
  durable?: boolean;
  /** For as long as this is set, the session is that worker's, and no second one starts. */
  worker?: ProcessIdentity;
}

export interface Message extends Draft {
  id: string;
  createdAt: number;
  attempt: Attempt;
  /** Present once the outbox owns the message. */
  outbox?: OutboxItem;
}

export function isWithWorker({ attempt }: Message): boolean {
  return (workerStatuses as readonly string[]).includes(attempt.status);
}

export function isInOutbox({ outbox }: Message): boolean {
  return outbox?.status === 'pending' || outbox?.status === 'claimed';
}

export function isDelivered({ attempt, outbox }: Message): boolean {
  return attempt.status === 'completed' || outbox?.status === 'sent';
}

export function isAccepted({ attempt: { status } }: Message): boolean {
  return status === 'started' || status === 'completed' || status.endsWith('-after-start');
}

export function isPending(message: Message): boolean {
  return isWithWorker(message) || message.attempt.status === 'handed-off' || isInOutbox(message);
}

/** It may yet show up as a prompt, even after we have given up on it. */
export function awaitsPrompt({ attempt: { awaitsPrompt, status } }: Message): boolean {
  return awaitsPrompt === true && ['connecting', 'handed-off', 'unconfirmed'].includes(status);
}
