// Reads non-blocking FIFOs, both on the event loop's notice and by polling. The notice alone can deadlock on macOS,
// which gives it only when a write returns, while a write of over 8 KiB does not return until it is read.
import { readSync } from 'node:fs';
import { errorCode } from '../errors.ts';
import { KiB } from '../limits.ts';

interface FifoReader {
  /** Delivers what has been written so far. */
  poll(): void;
  /** Delivers what is left, and closes the descriptor. */
  close(): void;
}

/** A chunk's memory is reused for the next read, so a listener copies what it keeps. */
type Listener = (chunk: Buffer) => void;

const [shortestPauseMs, longestPauseMs] = [1, 50];
// The most that one drain reads, so that a child that never stops writing cannot keep it going. No pipe holds more.
const largestPipeBytes = 1024 * KiB;

// One buffer serves all reads. Node would allocate a new one for each, and a noisy job's would pile up in memory.
let sharedBuffer: Buffer | undefined;

/**
 * Passes what is written to a FIFO to the listener. It polls only while `isWriteDue`, which is asked at the start and
 * after each read.
 */
export function readFifo(descriptor: number, listener: Listener, isWriteDue = (): boolean => true): FifoReader {
  let pauseMs = shortestPauseMs;
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    clearTimeout(timer);
    if (isWriteDue()) timer = setTimeout(poll, pauseMs).unref();
  };
  const deliver = (chunk: Buffer): void => {
    pauseMs = shortestPauseMs;
    listener(chunk);
  };
  const poll = (): void => {
    pauseMs = Math.min(2 * pauseMs, longestPauseMs);
    drain(descriptor, deliver);
    schedule();
  };
  const callback = (length: number): boolean => {
    deliver(getBuffer().subarray(0, length));
    schedule();
    return true;
  };
  const { Socket } = process.getBuiltinModule('node:net');
  const options = { fd: descriptor, readable: true, writable: false, onread: { buffer: getBuffer(), callback } };
  const socket = new Socket(options).resume();
  schedule();
  const close = (): void => {
    clearTimeout(timer);
    drain(descriptor, listener);
    socket.destroy();
  };
  return { poll, close };
}

export function drain(descriptor: number, listener: Listener): void {
  try {
    for (let total = 0; total < largestPipeBytes; ) {
      const length = readSync(descriptor, getBuffer());
      if (length === 0) return;
      listener(getBuffer().subarray(0, length));
      total += length;
    }
  } catch (error) {
    if (errorCode(error) !== 'EAGAIN') throw error;
  }
}

function getBuffer(): Buffer {
  sharedBuffer ??= Buffer.allocUnsafe(64 * KiB);
  return sharedBuffer;
}
