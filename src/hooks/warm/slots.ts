// A slot is a FIFO each way. A caller claims it by creating the file of that name, and the worker removes that file.
import { constants, existsSync, openSync, readFileSync, statSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { KiB, limit } from '../../system/limits.ts';
import { drain } from '../../system/output-pipe.ts';
import { slotCount } from './client-script.ts';
import { headingEnd, payloadEnd } from './request.ts';

export interface Slot {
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
  // Shared, where Node would allocate this much for every read.
  const buffer = Buffer.allocUnsafe(64 * KiB);
  return listClaims(directory).map((claim, index) => openSlot(claim, index, buffer, onVisit));
}

/** For both reading and writing, so that it neither blocks nor ends when a caller leaves. */
export function holdFifo(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
}

function listClaims(directory: string): string[] {
  return Array.from({ length: slotCount }, (_, index) => join(directory, String(index)));
}

function openSlot(claim: string, index: number, buffer: Buffer, onVisit: OnVisit): Slot {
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
    else if (received.push(chunk) && chunk.includes(payloadEnd)) {
      takePayload(Buffer.concat(received).subarray(0, -payloadEnd.length));
      [received, takePayload] = [[], undefined];
    }
  };
  const slot: Slot = {
    tend() {
      if (!existsSync(claim)) return;
      // On macOS, the event loop can miss data in a FIFO.
      drain(requests, receive);
      if (!isAbandoned(claim)) return;
      for (const descriptor of [requests, replies]) drain(descriptor, () => {});
      release();
    },
  };
  const { Socket } = process.getBuiltinModule('node:net');
  const callback = (length: number): boolean => {
    receive(Buffer.from(buffer.subarray(0, length)));
    return true;
  };
  const options = { fd: requests, readable: true, writable: false, onread: { buffer, callback } };
  new Socket(options).resume();
  return slot;
}

/** The claim names the caller's shell, whose subshell can outlive it by a moment. On a full disk it names nobody. */
function isAbandoned(claim: string): boolean {
  const stats = statSync(claim, { throwIfNoEntry: false });
  if (!stats || Math.abs(Date.now() - stats.mtimeMs) < limit('warmClaimMs', 10_000)) return false;
  const pid = Number(readFileSync(claim, 'utf8'));
  try {
    return !(pid > 0 && process.kill(pid, 0));
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}
