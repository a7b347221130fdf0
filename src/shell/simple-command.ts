import type { Command } from 'unbash';

/** A program's name without its directory, and its arguments without their quotes. */
export type SimpleCommand = { program: string; args: string[] };

export function toSimpleCommand(words: string[]): SimpleCommand {
  return { program: getProgramName(words[0] ?? ''), args: words.slice(1) };
}

/** The last part of a path, in lower case, because on macOS's file systems `RM` runs `rm`. In zsh, so does `=rm`. */
export function getProgramName(path: string): string {
  return path
    .slice(path.lastIndexOf('/') + 1)
    .replace(/^=/, '')
    .toLowerCase();
}

/** A command's words without their quotes. Expansions such as `$HOME` stay as they were written. */
export function getWords({ name, args }: Command): string[] {
  return name ? [name, ...args].map((word) => (word.type === 'Word' ? word.value : word.text)) : [];
}
