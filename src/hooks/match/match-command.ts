import type { ParsedCommands } from '../../shell/parse-commands.ts';
import { type Arguments, readArguments } from '../../shell/read-arguments.ts';
import { type Flag, isOption } from '../../shell/read-option.ts';
import { getProgramName, type SimpleCommand } from '../../shell/simple-command.ts';
import { remember } from '../../system/remember.ts';
import { matchesOperand, matchesWord } from './match-word.ts';

const argumentsByCommand = new WeakMap<SimpleCommand, Arguments>();

const readPrograms = remember(1000, (pattern) => (/\S+/.exec(pattern)?.[0].split('|') ?? []).map(getProgramName));
const readWords = remember(1000, (pattern) => splitPattern(pattern).slice(1));

/** Whether some command of a script matches the pattern, and none of the exceptions. */
export function matchesCommand(
  pattern: string,
  { commands }: ParsedCommands,
  exceptions: readonly string[] = [],
): boolean {
  return commands.some(
    (command) => matchesOne(pattern, command) && !exceptions.some((each) => isExcepted(each, command)),
  );
}

/** Whether a command has the pattern's program, its other words in order, and its flags in any order. */
function matchesOne(pattern: string, command: SimpleCommand): boolean {
  return (
    readPrograms(pattern).some((program) => matchesWord(program, command.program)) &&
    matchesArguments(readWords(pattern), getArguments(command))
  );
}

/**
 * Whether an exception covers a command. One that names more than a subcommand must name every operand, or end in `*`,
 * so that `rm -rf dist` does not let `rm -rf dist src` through.
 */
function isExcepted(pattern: string, command: SimpleCommand): boolean {
  const isOpenEnded = /\s\*$/.test(pattern);
  const closed = isOpenEnded ? pattern.slice(0, -2) : pattern;
  if (!matchesOne(closed, command)) return false;
  const { operands, subcommandReach } = getArguments(command);
  const rest = Number.isFinite(subcommandReach) ? operands.slice(subcommandReach) : operands;
  const words = readWords(closed).flat();
  const named = rest.filter((operand) => words.some((word) => matchesOperand(word, operand)));
  const climbsOut = (operand: string): boolean => operand.split('/').includes('..') && !words.includes(operand);
  const comeFirst = named.every((operand, index) => operand === rest[index] && !climbsOut(operand));
  return named.length === 0 || (comeFirst && (isOpenEnded || named.length === rest.length));
}

function getArguments(command: SimpleCommand): Arguments {
  const result = argumentsByCommand.get(command) ?? readArguments(command);
  argumentsByCommand.set(command, result);
  return result;
}

/** Each word's alternatives. Quotes keep spaces inside a word. */
function splitPattern(pattern: string): string[][] {
  const words = pattern.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/(["'])(.*?)\1/g, '$2').split('|'));
}

function matchesArguments(words: string[][], { flags, globalFlags, operands, subcommandReach }: Arguments): boolean {
  let position = 0;
  let optionsEnded = false;
  let precedingFlags: Flag[] = [];

  for (const alternatives of words) {
    // A word after a flag is that flag's value (`-X DELETE`) or else an operand (`-rf /`).
    const isValue = precedingFlags.some((flag) => alternatives.some((word) => !isOption(word) && hasValue(flag, word)));
    const candidates = position === 0 ? globalFlags.concat(flags) : flags;
    const isFlag = (word: string): boolean => !optionsEnded && isOption(word);
    precedingFlags = alternatives.filter(isFlag).flatMap((word) => findFlags(word, candidates));
    if (precedingFlags.length > 0) {
      optionsEnded = alternatives.includes('--');
      continue;
    }

    if (isValue) continue;
    const names = alternatives.filter((word) => !isFlag(word));
    const found = operands.findIndex(
      (operand, index) => index >= position && names.some((name) => matchesOperand(name, operand)),
    );
    if (found < 0 || (position === 0 && found >= subcommandReach)) return false;
    position = found + 1;
  }
  return true;
}

/** `-rf` is found as that word, or as `-r` and `-f` anywhere. */
function findFlags(word: string, flags: Flag[]): Flag[] {
  const [name = '', value] = word.split(/=(.*)/);
  const found = flags.filter((flag) => matchesWord(name, flag.name) && (value === undefined || hasValue(flag, value)));
  if (found.length > 0 || !/^-\w{2,}$/.test(word)) return found;

  const letters = [...word.slice(1)].map((letter) => findFlags(`-${letter}`, flags));
  return letters.every((matches) => matches.length > 0) ? letters.flat() : [];
}

function hasValue({ value }: Flag, pattern: string): boolean {
  return value !== undefined && matchesOperand(pattern, value);
}
