// A slot is a FIFO each way. A caller claims it by creating the file of that name, and the worker removes that file.
import { constants, existsSync, openSync, readFileSync, statSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../system/files.ts';
import { limit } from '../system/limits.ts';
import { isPidInUse } from '../system/process/processes.ts';
import { drain, readFifo } from '../system/process/read-fifo.ts';
import { slotCount } from './client-script.ts';
import { headingEnd, payloadEnd } from './request.ts';

interface Slot {
  /** Frees the slot if its caller was killed. */
  tend(): void;
}

/** One caller's use of a slot. */
export interface Visit {
  slot: number;
  heading: Buffer;
  /** Does nothing once the slot has been freed, when it would reach the next caller. */
  send(text: string): void;
}

/** Gives the function that takes the payload. */
type OnVisit = (visit: Visit) => (payload: Buffer) => void;

export function listSlotFifos(directory: string): string[] {
  return listClaims(directory).flatMap((claim) => [`${claim}.in`, `${claim}.out`]);
}

export function openSlots(directory: string, onVisit: OnVisit): Slot[] {
  return listClaims(directory).map((claim, index) => openSlot(claim, index, onVisit));
}

/** Opens a FIFO for both reading and writing, so that it neither blocks nor ends when a caller leaves. */
export function holdFifo(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
}

function listClaims(directory: string): string[] {
  return Array.from({ length: slotCount }, (_, index) => join(directory, String(index)));
}

function openSlot(claim: string, index: number, onVisit: OnVisit): Slot {
  const [requests, replies] = [holdFifo(`${claim}.in`), holdFifo(`${claim}.out`)];
  let received: Buffer[] = [];
  let visit: Visit | undefined;
  let takePayload: ((payload: Buffer) => void) | undefined;
  const release = (): void => {
    [received, visit, takePayload] = [[], undefined, undefined];
    unlessMissing(() => unlinkSync(claim));
  };
  const receiveHeading = (chunk: Buffer): void => {
    const bytes = Buffer.concat([...received, chunk]);
    const end = bytes.indexOf(headingEnd);
    received = end < 0 ? [bytes] : [];
    if (end < 0) return;
    const own: Visit = {
      slot: index,
      heading: bytes.subarray(0, end),
      send: (text) => void (visit === own && writeSync(replies, text)),
    };
    [visit, takePayload] = [own, onVisit(own)];
    receive(bytes.subarray(end + headingEnd.length));
  };
  const receive = (chunk: Buffer): void => {
    if (!visit) receiveHeading(chunk);
    // What follows the payload says that the caller has its reply.
    else if (!takePayload) release();
    else if (received.push(Buffer.from(chunk)) && chunk.includes(payloadEnd)) {
      takePayload(Buffer.concat(received).subarray(0, -payloadEnd.length));
      [received, takePayload] = [[], undefined];
    }
  };
  const reader = readFifo(requests, receive, () => takePayload !== undefined);
  return {
    tend() {
      if (!existsSync(claim)) return;
      // Poll, because macOS gives no notice of a heading that is too long to fit in the FIFO.
      reader.poll();
      if (!isAbandoned(claim)) return;
      for (const descriptor of [requests, replies]) drain(descriptor, () => {});
      release();
    },
  };
}

/**
 * Whether the caller that claimed a slot is gone. A young claim never is: a subshell can outlive the shell that the
 * claim names by a moment, and on a full disk it names nobody.
 */
function isAbandoned(claim: string): boolean {
  const stats = statSync(claim, { throwIfNoEntry: false });
  if (!stats || Math.abs(Date.now() - stats.mtimeMs) < limit('warmClaimMs', 10_000)) return false;
  return !isPidInUse(Number(readFileSync(claim, 'utf8')));
}
