// A slot is a FIFO each way. A caller claims it by creating the file of that name, and the worker removes that file.
import { constants, existsSync, openSync, readFileSync, statSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { KiB, limit } from '../../system/limits.ts';
import { drain } from '../../system/output-pipe.ts';
import { slotCount } from './client-script.ts';
import { isRequestComplete } from './request.ts';

export interface Slot {
  index: number;
  send(line: string): void;
  /** Frees the slot if its caller was killed. */
  tend(): void;
}

type OnRequest = (bytes: Buffer, slot: Slot) => void;

export function listSlotFifos(directory: string): string[] {
  return listClaims(directory).flatMap((claim) => [`${claim}.in`, `${claim}.out`]);
}

export function openSlots(directory: string, onRequest: OnRequest): Slot[] {
  // Shared, where Node would allocate this much for every read.
  const buffer = Buffer.allocUnsafe(64 * KiB);
  return listClaims(directory).map((claim, index) => openSlot(claim, index, buffer, onRequest));
}

/** For both reading and writing, so that it neither blocks nor ends when a caller leaves. */
export function holdFifo(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
}

function listClaims(directory: string): string[] {
  return Array.from({ length: slotCount }, (_, index) => join(directory, String(index)));
}

function openSlot(claim: string, index: number, buffer: Buffer, onRequest: OnRequest): Slot {
  const [requests, replies] = [holdFifo(`${claim}.in`), holdFifo(`${claim}.out`)];
  // Undefined once the request is whole. The next thing that the caller sends says that it has the reply.
  let chunks: Buffer[] | undefined = [];
  const release = (): void => {
    chunks = [];
    unlessMissing(() => unlinkSync(claim));
  };
  const receive = (chunk: Buffer): void => {
    if (!chunks) {
      release();
    } else if (chunks.push(chunk) && isRequestComplete(chunks)) {
      const bytes = Buffer.concat(chunks);
      chunks = undefined;
      onRequest(bytes, slot);
    }
  };
  const slot: Slot = {
    index,
    send: (line) => void writeSync(replies, `${line}\n`),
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
