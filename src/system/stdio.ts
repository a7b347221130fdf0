import { readSync, writeSync } from 'node:fs';
import { showControls } from './control-characters.ts';
import { errorCode } from './errors.ts';
import { KiB } from './limits.ts';

export interface BoundedInput {
  /** At most the limit's worth. */
  bytes: Buffer;
  overLimit: boolean;
}

/** Reads stdin, keeping at most `limitBytes`. It reads on to the end, so that the writer never meets a broken pipe. */
export function readStdin(limitBytes: number, descriptor = 0): BoundedInput {
  const chunks: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(64 * KiB);
  let total = 0;
  for (;;) {
    const length = retryWhileBusy(() => readSync(descriptor, chunk));
    if (length === 0) return { bytes: Buffer.concat(chunks), overLimit: total > limitBytes };
    if (total < limitBytes) chunks.push(Buffer.from(chunk.subarray(0, Math.min(length, limitBytes - total))));
    total += length;
  }
}

/** Writes straight to the descriptor, since `process.stdout` takes longer to set up than a guard takes to decide. */
export function writeStdout(content: string | Uint8Array): boolean {
  return writeFully(1, content);
}

export function writeStderr(content: string | Uint8Array): void {
  writeFully(2, content);
}

export function warn(message: string): void {
  writeStderr(`agenthooks: ${showControls(message)}\n`);
}

export function sleepSync(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Writes all of the content. False when the reader has left. */
export function writeFully(descriptor: number, content: string | Uint8Array): boolean {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  try {
    for (let offset = 0; offset < bytes.length; ) offset += retryWhileBusy(() => writeSync(descriptor, bytes, offset));
    return true;
  } catch (error) {
    // A reader that left (`| head`, a closed terminal) must not interrupt the work, least of all a restore.
    if (errorCode(error) !== 'EPIPE' && errorCode(error) !== 'EIO') throw error;
    return false;
  }
}

/** Repeats a read or a write until the descriptor is ready. Agents give their hooks non-blocking ones. */
function retryWhileBusy(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      sleepSync(0.2);
    }
  }
}
