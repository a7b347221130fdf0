// Reads non-blocking FIFOs. macOS tells of a write to one only when that write returns, and a write of over 8 KiB does
// not return until it is read. So the event loop's word makes reading prompt, and polling makes it certain.
import { readSync } from 'node:fs';
import { errorCode } from '../errors.ts';
import { KiB } from '../limits.ts';

export interface FifoReader {
  /** Delivers what has been written so far. */
  poll(): void;
  /** Does that for the last time, and closes the descriptor. */
  close(): void;
}

type Listener = (chunk: Buffer) => void;

const [shortestPauseMs, longestPauseMs] = [1, 50];
// A background child that never stops writing must not keep a drain going. No pipe holds more than this.
const largestPipeBytes = 1024 * KiB;

// Shared, where Node would allocate this much for every read.
let sharedBuffer: Buffer | undefined;

/** It polls by itself only while `isWriteDue`, which is asked at the start and after each read. */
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
    deliver(copyOut(length));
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
      listener(copyOut(length));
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

function copyOut(length: number): Buffer {
  return Buffer.from(getBuffer().subarray(0, length));
}
