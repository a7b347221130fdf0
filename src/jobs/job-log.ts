import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { openSecretsAround } from '../git/repository/project-secrets.ts';
import { createMaskingStream } from '../secrets/mask-stream.ts';
import { describeError } from '../system/errors.ts';
import { unlessMissing } from '../system/files.ts';
import { KiB, limit, MiB } from '../system/limits.ts';
import { makePrivateDirectory, statePath } from '../system/paths.ts';
import { writeFully } from '../system/stdio.ts';
import type { Job } from './job.ts';

export interface JobLog {
  append(content: string | Buffer): void;
  /** Closes the log. Returns why it is incomplete, if a write failed. */
  close(): string | undefined;
}

export function jobLogPath({ id, createdAt }: Pick<Job, 'id' | 'createdAt'>): string {
  return statePath('jobs', `${id}.${createdAt}.log`);
}

/**
 * Opens a job's log for appending, with secrets masked. Past its size limit, only the last bytes are kept, in memory,
 * and `close` writes them.
 */
export function openJobLog(job: Job): JobLog {
  makePrivateDirectory(dirname(jobLogPath(job)));
  const descriptor = openSync(jobLogPath(job), 'a', 0o600);
  const tail = Buffer.alloc(limit('jobLogTailBytes', 64 * KiB));
  let room = limit('jobLogBytes', 64 * MiB);
  let excess = 0;
  let problem: string | undefined;
  const write = (content: string | Buffer): void => {
    try {
      writeFully(descriptor, content);
    } catch (error) {
      // The job goes on without its output, as when the disk is full.
      problem ??= `its log is incomplete: ${describeError(error)}`;
    }
  };
  const masked = createMaskingStream(openSecretsAround(job.cwd), (bytes) => {
    const fitting = Math.min(room, bytes.length);
    write(bytes.subarray(0, fitting));
    room -= fitting;
    excess += bytes.length - fitting;
    const kept = bytes.subarray(fitting).subarray(-tail.length);
    if (kept.length > 0) kept.copy(tail.copyWithin(0, kept.length), tail.length - kept.length);
  });
  return {
    append: masked.append,
    close() {
      masked.end();
      if (excess > tail.length) write(`\n[… ${excess - tail.length} bytes dropped …]\n`);
      if (excess > 0) write(tail.subarray(-excess));
      closeSync(descriptor);
      return problem;
    },
  };
}

/** Reads part of a job's log. A negative `start` counts from the end. `size` is that of the whole log. */
export function readJobLog(job: Job, start: number, length: number): { bytes: Buffer; size: number } {
  const descriptor = unlessMissing(() => openSync(jobLogPath(job), 'r'));
  if (descriptor === undefined) return { bytes: Buffer.alloc(0), size: 0 };
  try {
    const { size } = fstatSync(descriptor);
    const position = start < 0 ? Math.max(0, size + start) : Math.min(start, size);
    const bytes = Buffer.alloc(Math.min(length, size - position));
    return { bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, position)), size };
  } finally {
    closeSync(descriptor);
  }
}

/** The end of the log as text, from the first whole character on. */
export function readJobLogTail(job: Job, length: number): string {
  const { bytes } = readJobLog(job, -length, length);
  return bytes.toString('utf8', Math.max(0, bytes.findIndex(startsCharacter)));
}

/** Whether this byte is the first of a UTF-8 character. */
export function startsCharacter(byte: number): boolean {
  return (byte & 0xc0) !== 0x80;
}
