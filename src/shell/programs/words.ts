// An expanded word is a string. Each piece of it that cannot be worked out is a placeholder, which survives being put
// in a variable, a pipe or an inner script.
import { dirname, resolve } from 'node:path';
import type { FileEffect, Reach } from '../effects/step.ts';

export interface Placeholder {
  written: string;
  /** It is what `mktemp` printed. */
  isTemporary?: boolean;
  /** It is each of the files that a program such as `find` lists. `shownAs` is how the listing spells `path`. */
  listing?: { path: string; shownAs: string; reach: Reach };
}

/** What one analysis knows of its words. */
export interface Words {
  placeholders: Placeholder[];
  /** How the script wrote a word that expansion changed. */
  spellings: Map<string, string>;
  /** Those that a glob or a pipe chose. */
  matched: Set<string>;
}

/** Where a word is read as a path. `cwd` may hold placeholders too. */
export interface Place {
  words: Words;
  cwd: string;
}

// Unicode keeps these characters for a program's own use.
const placeholderPattern = /\uFDD0(\d*)\uFDD1/g;

/** Text of which nothing is known, such as most programs' output. */
export const UNKNOWN = '\uFDD0\uFDD1';

export function addPlaceholder({ placeholders }: Words, placeholder: Placeholder): string {
  return `\uFDD0${placeholders.push(placeholder) - 1}\uFDD1`;
}

export function isKnown(word: string): boolean {
  return !word.includes('\uFDD0');
}

/** The placeholder with which a word starts, and the rest of the word. */
export function splitPlaceholder({ placeholders }: Words, word: string): [Placeholder | undefined, string] {
  const [, index, rest = word] = /^\uFDD0(\d+)\uFDD1(.*)/s.exec(word) ?? [];
  return [placeholders[Number(index)], rest];
}

export function showWord({ placeholders }: Words, word: string): string {
  return word.replace(placeholderPattern, (_, index) => (index && placeholders[index]?.written) || '…');
}

export function joinPath(directory: string, word: string): string {
  const path = /^[/\uFDD0]/.test(word) ? word : `${directory}/${word}`;
  return isKnown(path) ? resolve(path) : path;
}

export function enter<Where extends Place>(place: Where, directory = '.'): Where {
  return { ...place, cwd: joinPath(place.cwd, directory) };
}

export function isTemporary(words: Words, path: string): boolean {
  const [placeholder, rest] = splitPlaceholder(words, path);
  return placeholder?.isTemporary === true && !rest.split('/').includes('..');
}

/** The effect on the file that a word names. Standard input, a device and a process substitution are not files. */
export function affect({ words, cwd }: Place, kind: FileEffect['kind'], word: string, below?: Reach): FileEffect[] {
  if (/^(?:-?$|\/dev\/(?:null|zero|u?random|tty|std|fd\/))/.test(word)) return [];
  const path = joinPath(cwd, word);
  const written = words.spellings.get(word) ?? showWord(words, word);
  const effect: FileEffect = { kind, path, written, ...(below && { below }) };
  if (words.matched.has(word)) effect.isMatched = true;
  if (isKnown(path)) return [effect];
  if (isTemporary(words, path)) return [{ ...effect, path: undefined, isTemporary: true }];
  const [placeholder, rest] = splitPlaceholder(words, path);
  const listing = placeholder?.listing;
  if (listing && /^\/?$/.test(rest))
    return [{ ...effect, path: listing.path, isMatched: true, below: reachListed(listing.path, listing.reach, below) }];
  const start = path.includes('/..') ? undefined : /^\/[^\uFDD0]*(?=\/)/.exec(path.split('\uFDD0')[0] ?? '')?.[0];
  return [{ ...effect, path: undefined, ...(start && { within: resolve(start) }) }];
}

/** What a program reaches when it is given a listing: each listed file, and with `own` what is below each. */
function reachListed(root: string, listed: Reach, own: Reach | undefined): Reach {
  if (!own) return listed;
  const isListed = (path: string): boolean => listed.admits?.(path) ?? true;
  const isBelowListed = (path: string): boolean =>
    path.length > root.length && (isListed(dirname(path)) || isBelowListed(dirname(path)));
  const descends = own.enters?.(root) ?? true;
  return {
    ...listed,
    wouldShow: own.wouldShow,
    enters: descends ? undefined : listed.enters,
    admits: (path) => isListed(path) || (descends && isBelowListed(path) && (own.admits?.(path) ?? true)),
  };
}
