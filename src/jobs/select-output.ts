// Which of a log's bytes one read consumes, and what it shows of them.
import { describeError, errorCode, usageError } from '../system/errors.ts';
import { limit } from '../system/limits.ts';
import { formatDuration } from '../system/text.ts';
import { startsCharacter } from './job-log.ts';

interface ReadWindow {
  bytes: Buffer;
  /** The bytes are as many as one read may take. */
  isFull: boolean;
  /** The bytes end the log of a settled job. */
  isLast: boolean;
}

export function compileFilter(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch (error) {
    throw usageError(`filter expects a regular expression. ${describeError(error)}.`);
  }
}

export function selectOutput(window: ReadWindow, filter: RegExp | undefined): { consumed: number; text: string } {
  const consumed = countConsumed(window, filter !== undefined);
  const text = window.bytes.toString('utf8', 0, consumed);
  return { consumed, text: trimNewlines(filter && text ? keepMatchingLines(text, filter) : text) };
}

export function trimNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n' || text[end - 1] === '\r') end--;
  return text.slice(0, end);
}

/** How many of the bytes to consume: whole characters, and whole lines where a filter needs them. */
function countConsumed({ bytes, isFull, isLast }: ReadWindow, wholeLines: boolean): number {
  if (isLast) return bytes.length;
  const linesEnd = bytes.lastIndexOf('\n') + 1;
  if (wholeLines && (linesEnd > 0 || !isFull)) return linesEnd;
  const lastStart = bytes.findLastIndex(startsCharacter);
  const leadingOnes = Math.clz32(~((bytes[lastStart] ?? 0) << 24));
  // A UTF-8 character cut off at the end is left for the next read. Its first byte has one leading 1 bit for each of
  // its bytes.
  return leadingOnes <= 4 && lastStart + leadingOnes > bytes.length ? lastStart : bytes.length;
}

function keepMatchingLines(text: string, filter: RegExp): string {
  const timeout = limit('jobFilterMs', 1000);
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const keep = (): string => lines.filter((line) => filter.test(line)).join('\n');
  try {
    // Only a script's timeout can stop a regular expression that is backtracking.
    return process.getBuiltinModule('node:vm').runInNewContext('keep()', { keep }, { timeout });
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`filter ran for longer than ${formatDuration(timeout)}, so nothing was read. Use a simpler one.`);
  }
}
