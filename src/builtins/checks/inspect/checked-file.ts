// Reads a file for the rules, and writes a fix back.
import { closeSync, constants, ftruncateSync, lstatSync, openSync, readSync, writeSync } from 'node:fs';
import { statIfPresent } from '../../../system/files.ts';
import { KiB, limit, MiB } from '../../../system/limits.ts';
import { type CheckedFile, TooLarge } from '../check.ts';

const mostMiB = 10;
const startBytes = KiB;
// A PDF can be all printable characters, and holds offsets into itself.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the ones that no text has
const binaryStart = /^%PDF-|[\0-\x06\x0E-\x1A\x1C-\x1F\x7F]/;

export type OpenFile = (path: string, location: string | Buffer) => CheckedFile | undefined;

/** Gives the function that opens one file after another. It gives undefined unless a file or a symlink is there. */
export function createFileOpener(): OpenFile {
  const mostBytes = limit('checkedFileBytes', mostMiB * MiB);
  let buffer = Buffer.allocUnsafe(64 * KiB);
  const read = (location: string | Buffer, size: number): Buffer => {
    if (size > buffer.length) buffer = Buffer.allocUnsafe(Math.max(size, 2 * buffer.length));
    const descriptor = openSync(location, 'r');
    try {
      let length = 0;
      for (let got = 1; got > 0 && length < size; length += got)
        got = readSync(descriptor, buffer, length, size - length, length);
      return buffer.subarray(0, length);
    } finally {
      closeSync(descriptor);
    }
  };
  return (path, location) => {
    const stats = statIfPresent(location);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return undefined;
    const isTooLarge = stats.size > mostBytes;
    let bytes: Buffer | undefined;
    let text: string | false | undefined;
    const readBytes = (): Buffer | undefined => {
      if (stats.isFile()) bytes ??= read(location, isTooLarge ? startBytes : stats.size);
      return bytes;
    };
    const readText = (): string | undefined => {
      if (text === undefined) {
        const all = readBytes()?.toString('latin1');
        text = all !== undefined && !all.includes('\0') && !binaryStart.test(all.slice(0, startBytes)) && all;
      }
      if (text !== false && isTooLarge) throw new TooLarge(`${mostMiB} MiB`);
      return text === false ? undefined : text;
    };
    return { path, stats, location, readBytes, readText };
  };
}

/**
 * Writes a fixed text over its file, which keeps its owner, mode and links. It writes nothing if the file has changed
 * since it was read.
 */
export function writeFix({ location, stats }: CheckedFile, text: string): void {
  const bytes = Buffer.from(text, 'latin1');
  const descriptor = openSync(location, constants.O_WRONLY | constants.O_NOFOLLOW);
  const write = (start: number, end: number): void => {
    for (let at = start; at < end; ) at += writeSync(descriptor, bytes, at, end - at, at);
  };
  try {
    const now = lstatSync(location);
    if (now.ino !== stats.ino || now.size !== stats.size || now.ctimeMs !== stats.ctimeMs) return;
    // What makes the file longer goes first, so that a full disk fails before any of the old text is gone.
    write(stats.size, bytes.length);
    write(0, Math.min(stats.size, bytes.length));
    ftruncateSync(descriptor, bytes.length);
  } finally {
    closeSync(descriptor);
  }
}
