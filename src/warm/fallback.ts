// A cold call that the launcher starts after it has tried the worker.
import { closeSync } from 'node:fs';
import { payloadLimit } from '../detach/handoff.ts';
import type { Reply } from '../hooks/agent/reply/reply.ts';
import { query } from '../store/store.ts';
import { findWarmReply } from '../store/warm-replies.ts';
import { type BoundedInput, readStdin } from '../system/stdio.ts';
import { endMark, ticketVariable } from './client-script.ts';

export interface CallInput {
  input: BoundedInput;
  /** What a worker decided and recorded, and then died before it could say. */
  undelivered?: Reply;
}

const launcherDescriptor = 3;
const trailerBytes = `${endMark}\n`.length;

/** The launcher passes on what it has read. That is all of the payload, unless stdin was non-blocking or over the limit. */
export function readCallInput(): CallInput {
  const ticket = process.env[ticketVariable];
  delete process.env[ticketVariable];
  if (ticket === undefined) return { input: readStdin(payloadLimit()) };
  const taken = readStdin(payloadLimit() + trailerBytes, launcherDescriptor);
  closeSync(launcherDescriptor);
  const start = taken.bytes.subarray(0, -trailerBytes);
  const rest = readStdin(payloadLimit() - start.length);
  const input = { bytes: Buffer.concat([start, rest.bytes]), overLimit: taken.overLimit || rest.overLimit };
  return { input, undelivered: findUndelivered(ticket) };
}

function findUndelivered(ticket: string): Reply | undefined {
  const [slot = '', number] = ticket.split(':');
  if (number === undefined) return undefined;
  try {
    const stdout = query((store) => findWarmReply(store, { slot, number: Number(number) }));
    return stdout === undefined ? undefined : { stdout, stderr: '' };
  } catch {
    // Deciding twice is safer than never.
    return undefined;
  }
}
