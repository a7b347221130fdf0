import { readSync } from 'node:fs';
import { KiB } from '../../system/limits.ts';
import { readUntrustedFile } from './untrusted-file.ts';

/** Copies what the agent appends to its log file into the job's. The function that it returns copies the rest and stops. */
export function followAgentLog(path: string | undefined, log: (chunk: Buffer) => void): () => void {
  if (path === undefined) return () => {};
  let offset = 0;
  const copy = (): void =>
    readUntrustedFile(path, (descriptor) => {
      for (;;) {
        const chunk = Buffer.allocUnsafe(64 * KiB);
        const length = readSync(descriptor, chunk, 0, chunk.length, offset);
        if (length > 0) log(chunk.subarray(0, length));
        offset += length;
        if (length < chunk.length) return;
      }
    });
  const timer = setInterval(copy, 200);
  return () => {
    clearInterval(timer);
    copy();
  };
}
