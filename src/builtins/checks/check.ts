// A built-in check is a rule about one file at a time. All the rules of an event share one reading of each file.
import type { Stats } from 'node:fs';
import type { GuardSettings } from '../guard.ts';
import type { Attributes, Repository } from './inspect/repository.ts';

export type Check = (setup: CheckSetup) => Rule | Promise<Rule>;

export interface CheckSetup extends Omit<GuardSettings, 'covers'> {
  repository: Repository;
  /** The files that the rule will be asked about. */
  paths: readonly string[];
}

export interface Rule {
  /** It runs on every file, so it must be quick where nothing is wrong. It throws `TooLarge` to skip a file. */
  findProblems(file: CheckedFile): Problem[];
  /** Whether a file with problems passes all the same. Few files get this far, so it may ask git. */
  excuses?(path: string, attributes: Attributes): boolean;
  /** Mends what `readText` gave. */
  fix?(text: string, path: string): string;
}

export interface CheckedFile {
  /** Relative to the root. */
  path: string;
  /** Of a regular file or a symlink. */
  stats: Stats;
  /** Where its content is: in the worktree, or in a copy of what is staged. */
  location: string | Buffer;
  /** Undefined for a symlink. The buffer is reused for the next file. */
  readBytes(): Buffer | undefined;
  /** A character for each byte, so that any encoding is written back as it was. Undefined for a binary file too. */
  readText(): string | undefined;
}

export interface Problem {
  line?: number;
  /** It quotes no value from the file, which may be a secret. */
  message: string;
}

/** Its message is the limit, such as `10 MiB`. */
export class TooLarge extends Error {}

/** The number of the line that holds this offset. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) line++;
  return line;
}
