import { closeSync, constants, openSync, rmSync, unlinkSync } from 'node:fs';
import { systemFirstPath } from './find-program.ts';
import { readFifo } from './read-fifo.ts';
import { makeScratch } from './scratch.ts';

export interface OutputPipe {
  /** The end to give a child. */
  descriptor: number;
  /** Delivers what has been written so far and closes, whoever else still holds the pipe. */
  close(): void;
}

interface PipeEnds {
  readEnd: number;
  writeEnd: number;
}

const sparePipes: PipeEnds[] = [];

/**
 * Opens a FIFO for each listener. Node's own pipes are socket pairs, which cannot be opened as /dev/stderr, fail in
 * agents' sandboxes, and cannot be drained at a known moment.
 */
export function openOutputPipes(listeners: readonly ((chunk: Buffer) => void)[]): OutputPipe[] {
  reservePipes(listeners.length);
  return listeners.map((listener) => listenTo(takePipe(), listener));
}

export function takePipe(): PipeEnds {
  reservePipes(1);
  return sparePipes.pop() as PipeEnds;
}

/** Makes sure that this many pipes are ready. Reserving them together saves time: one `mkfifo` makes them all. */
export function reservePipes(count: number): void {
  if (sparePipes.length >= count) return;
  const paths = makeScratch((freshPath) => {
    const fresh = Array.from({ length: count - sparePipes.length }, freshPath);
    try {
      makeFifos(fresh);
      return fresh;
    } catch (error) {
      for (const path of fresh) rmSync(path, { force: true });
      throw error;
    }
  });
  for (const path of paths) {
    const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    sparePipes.push({ readEnd, writeEnd: openSync(path, constants.O_WRONLY) });
    unlinkSync(path);
  }
}

export function makeFifos(paths: readonly string[]): void {
  process.getBuiltinModule('node:child_process').execFileSync('mkfifo', ['-m', '600', ...paths], {
    stdio: 'ignore',
    env: { PATH: systemFirstPath() },
  });
}

function listenTo({ readEnd, writeEnd }: PipeEnds, listener: (chunk: Buffer) => void): OutputPipe {
  const reader = readFifo(readEnd, listener);
  const close = (): void => {
    reader.close();
    closeSync(writeEnd);
  };
  return { descriptor: writeEnd, close };
}
