// A cold call that the launcher starts after it has tried the worker.

import { closeSync } from 'node:fs';
import { payloadLimit } from '../detach/handoff.ts';
import type { Invocation, Reply } from '../hooks/agent/reply/reply.ts';
import { query } from '../store/store.ts';
import { findWarmReply } from '../store/warm-replies.ts';
import { debugError } from '../system/debug.ts';
import { type BoundedInput, readStdin } from '../system/stdio.ts';
import { endMark, ticketVariable } from './client-script.ts';
import { listServedEntries } from './served-events.ts';

interface CallInput {
  input: BoundedInput;
  /** Set when the launcher has tried the worker. */
  ticket?: string;
  /** What a worker decided and recorded, and then died before it could say. */
  undelivered?: Reply;
}

const launcherDescriptor = 3;
const trailerBytes = `${endMark}\n`.length;

/**
 * Reads the payload. A launcher that tried the worker passes on what it has read, which is all of it unless stdin was
 * non-blocking or over the limit.
 */
export function readCallInput(): CallInput {
  const ticket = process.env[ticketVariable];
  delete process.env[ticketVariable];
  if (ticket === undefined) return { input: readStdin(payloadLimit()) };
  const taken = readStdin(payloadLimit() + trailerBytes, launcherDescriptor);
  closeSync(launcherDescriptor);
  const start = taken.bytes.subarray(0, -trailerBytes);
  const rest = readStdin(payloadLimit() - start.length);
  const input = { bytes: Buffer.concat([start, rest.bytes]), overLimit: taken.overLimit || rest.overLimit };
  return { input, ticket, undelivered: findUndelivered(ticket) };
}

/** Why the warm worker did not answer this call, as far as the cold process can tell. */
export function explainColdCall(invocation: Invocation, ticket: string | undefined, lacksWorker: boolean): string {
  if (process.env.AGENTHOOKS_WARM === '0') return 'AGENTHOOKS_WARM is 0';
  if (!listServedEntries().includes(`${invocation.provider.name}:${invocation.native}`))
    return 'the worker does not serve this event';
  if (ticket?.includes(':')) return 'the worker died before it replied';
  if (lacksWorker) return 'no worker is running';
  return ticket === undefined
    ? 'the launcher did not try the worker: it was not used, is of another version, or runs in a sandbox'
    : 'the worker passed it on, as its own line says, or had no free slot';
}

function findUndelivered(ticket: string): Reply | undefined {
  const [slot = '', number] = ticket.split(':');
  if (number === undefined) return undefined;
  try {
    const stdout = query((store) => findWarmReply(store, { slot, number: Number(number) }));
    return stdout === undefined ? undefined : { stdout, stderr: '' };
  } catch (error) {
    // Deciding twice is safer than never.
    debugError("looking for the worker's reply", error);
    return undefined;
  }
}
