import type { Ledger } from '../findings/ledger/ledger.ts';
import type { Phase } from '../providers/contracts/relay.ts';
import type { SessionName } from '../sessions/session.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';

/** The statuses under which a worker owns a message, in order. */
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

/** What a message with findings needs, to be checked again before it is delivered. */
export interface FindingsNote {
  ledger: Ledger;
  branch: string;
  numbers: number[];
  /** The lane and the number of the review's job. */
  lane: string;
  job: number;
  /** At the last check, its worktree was on a branch that has none of them. */
  isAway?: boolean;
}

/** A message as its sender gives it, before it is stored. */
export interface Draft {
  target: SessionName;
  root: string;
  from: string;
  text: string;
  images: string[];
  key?: string;
  /** Set for a hook's result. */
  result?: { job: string; resume: boolean; findings?: FindingsNote };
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
  /** The queue that it was handed to keeps it until the session takes it, even if the agent exits. */
  durable?: boolean;
  /** The worker that holds the session. While this is set, no second one starts for it. */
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

/** Whether a turn began with the message, however that turn ended. */
export function isAccepted({ attempt: { status } }: Message): boolean {
  return status === 'started' || status === 'completed' || status.endsWith('-after-start');
}

/** Whether the message is still on its way: with a worker, handed off, or in the outbox. */
export function isPending(message: Message): boolean {
  return isWithWorker(message) || message.attempt.status === 'handed-off' || isInOutbox(message);
}

/** Whether a handed-off message may yet show up as a prompt, which it can even after we have given up on it. */
export function awaitsPrompt({ attempt: { awaitsPrompt, status } }: Message): boolean {
  return awaitsPrompt === true && ['connecting', 'handed-off', 'unconfirmed'].includes(status);
}
