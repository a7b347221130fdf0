import type { FileEffect } from '../effects/step.ts';
import { type Flag, isOption, readOption } from '../read-option.ts';
import type { SimpleCommand } from '../simple-command.ts';
import { getValueOptions } from '../syntax/programs.ts';
import type { Place } from './words.ts';

/** A program with its expanded words, and the text on its standard input. */
export interface ProgramCall extends SimpleCommand, Place {
  input: string;
}

export type ListEffects = (call: ProgramCall) => FileEffect[];

/** Each function takes the names of options, separated by spaces. */
export interface Options {
  operands: string[];
  flags: Flag[];
  has(names: string | undefined): boolean;
  values(names: string | undefined): string[];
}

/** Sorts arguments into options and operands. `valueOptions` are those that take a value. */
export function readOptions(args: string[], valueOptions = ''): Options {
  const takingValues = valueOptions.split(' ');
  const operands: string[] = [];
  const flags: Flag[] = [];
  let hasEnded = false;
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    if (hasEnded || !isOption(word)) operands.push(word);
    else if (word === '--') hasEnded = true;
    else {
      const option = readOption(word, args[index + 1], takingValues);
      // A short option comes both as the whole word and letter by letter.
      flags.push(...option.flags.slice(option.flags.length > 1 ? 1 : 0));
      if (option.takesNext) index++;
    }
  }
  const find = (names = ''): Flag[] => flags.filter(({ name }) => ` ${names} `.includes(` ${name} `));
  return {
    operands,
    flags,
    has: (names) => find(names).length > 0,
    values: (names) => find(names).flatMap(({ value }) => value ?? []),
  };
}

/** Splits git's arguments at its subcommand: git's own options, and the words from the subcommand on. */
export function splitGitArguments(args: string[]): { globals: Options; rest: string[] } {
  const valueOptions = getValueOptions('git');
  const index = args.findIndex((word, at) => !word.startsWith('-') && !valueOptions.includes(args[at - 1] ?? ''));
  const end = index < 0 ? args.length : index;
  return { globals: readOptions(args.slice(0, end), valueOptions.join(' ')), rest: args.slice(end) };
}
