// While a word is being expanded it is a glob, with marks for what a glob cannot say.
import { unescapeGlob } from '../../system/glob.ts';

export const FIELD_BREAK = '\uFDD2';
/** Keeps a field that is only a pair of quotes. */
export const QUOTES = '\uFDD3';

export function dropMarks(pattern: string): string {
  return pattern.replaceAll(FIELD_BREAK, ' ').replaceAll(QUOTES, '');
}

export function toText(pattern: string): string {
  return unescapeGlob(dropMarks(pattern));
}
