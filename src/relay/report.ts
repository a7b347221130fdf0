import { isAccepted, isDelivered, isPending, type Message } from './message.ts';

/** A message as commands print it. */
export function reportMessage(message: Message): object {
  const { id, target, key, result, images, createdAt, attempt, outbox, fallback } = message;
  const { status, transport, reason, phase, turnId, error, attachesImages } = attempt;
  const noFallback = fallback ? undefined : { status: 'skipped', reason: 'not-requested' };
  return {
    id,
    provider: target.provider,
    session: target.id,
    key,
    job: result?.job,
    createdAt,
    status,
    transport: outbox ? 'outbox' : transport,
    reason,
    phase,
    turnId,
    error,
    images,
    imageDelivery: images.length === 0 ? undefined : attachesImages && !outbox ? 'attachments' : 'paths',
    outbox: outbox ? { status: outbox.status, at: outbox.at, reason: outbox.reason } : noFallback,
    delivered: isDelivered(message),
    accepted: isAccepted(message),
    pending: isPending(message),
  };
}

/** One line for a person, and the error below it. */
export function describeMessage(message: Message): string {
  const { id, target, attempt, outbox } = message;
  const { status, transport, reason, phase, error } = attempt;
  const state = isDelivered(message) ? 'delivered' : isPending(message) ? 'pending' : 'not delivered';
  const detail = reason ?? [transport, error && phase].filter(Boolean).join(', ');
  const direct = `${status}${detail ? ` (${detail})` : ''}`;
  const verdict = status === 'unconfirmed' || status.endsWith('-after-start') ? 'may have arrived' : state;
  const line = `${id} to ${target.provider} ${target.id}: ${verdict}; ${direct}${outbox ? `, outbox ${outbox.status}` : ''}`;
  return [line, ...(error?.trim().split('\n').slice(-5) ?? [])].join('\n    ');
}
