import { quoteForShell } from '../../system/text.ts';
import { type Flag, readOption } from '../read-option.ts';
import type { SimpleCommand } from '../simple-command.ts';
import { splitFdArguments } from './fd-arguments.ts';
import { getValueOptions } from './programs.ts';
import { PACKAGE_PROGRAMS, RUNNERS, WRAPPERS, type Wrapper } from './wrappers.ts';

/** The words of a command, or the text of a script. */
type Wrapped = string[] | string;

/** What a command runs in its turn, given the text on its standard input. */
export function unwrapCommand({ program, args }: SimpleCommand, input: string): Wrapped[] {
  if (program === 'find') return readFindActions(args);
  if (/^fd(?:find)?$/.test(program)) return [splitFdArguments(args).command].filter(({ length }) => length > 0);
  if (RUNNERS.has(program)) {
    const [subcommand = '', ...rest] = skipOptions(program, args, {}).rest;
    if (/^(?:pnpm|yarn|bun)$/.test(program) && PACKAGE_PROGRAMS.has(subcommand)) return [[subcommand, ...rest]];
    return unwrapCommand({ program: `${program} ${subcommand}`, args: rest }, input);
  }

  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return [];
  const { flags, rest } = skipOptions(program, args, wrapper);
  const has = (option: string): boolean => flags.some(({ name }) => name === option);
  if (wrapper.inert?.some(has) || (wrapper.requires && !has(wrapper.requires))) return [];

  const script = flags.find(({ name }) => wrapper.script?.includes(name))?.value;
  // `env -S` puts the words of its value before the remaining arguments.
  if (script !== undefined) return [program === 'env' ? `env ${script} ${quoteWords(rest)}` : script];

  const [first, ...others] = rest;
  if (first === undefined) return wrapper.opensShell ? [input] : [];
  switch (wrapper.runs) {
    case 'package':
      return [[first.replace(/(?<=.)@[^@/]*$/, ''), ...others]];
    case 'joined-words':
      return [has('-x') || has('--exec') ? rest : rest.join(' ')];
    case 'first-word':
      return [first];
    case 'shell':
      if (has('-c')) return [first];
      if (has('-s') || first === '/dev/stdin') return [input];
      // `sh <(…)` runs that output, as `$(…)` does in the place of a command.
      return [first.startsWith('<(') ? `$${first.slice(1)}` : rest];
    default:
      return [rest];
  }
}

function skipOptions(program: string, args: string[], wrapper: Wrapper): { flags: Flag[]; rest: string[] } {
  const valueOptions = getValueOptions(program);
  const flags: Flag[] = [];
  let operands = wrapper.operands ?? 0;
  let index = 0;
  for (; index < args.length; index++) {
    const word = args[index] as string;
    if (word.startsWith('-')) {
      const option = readOption(word, args[index + 1], valueOptions);
      flags.push(...option.flags);
      if (option.takesNext) index++;
      if (option.flags.some(({ name }) => wrapper.script?.includes(name)))
        return { flags, rest: args.slice(index + 1) };
    } else if (wrapper.runs === 'shell' && word.startsWith('+')) {
      if (/o$/i.test(word)) index++;
    } else {
      const isAssignment = wrapper.runs === undefined && /^\w+=/.test(word);
      if (!isAssignment && operands-- === 0) break;
    }
  }
  return { flags, rest: args.slice(index) };
}

function readFindActions(args: string[]): string[][] {
  const actions: string[][] = [];
  let action: string[] | undefined;
  for (const word of args) {
    if (word === ';' || (word === '+' && action?.at(-1) === '{}')) action = undefined;
    else if (action) action.push(word);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      action = [];
      actions.push(action);
    }
  }
  return actions;
}

export function quoteWords(words: string[]): string {
  return words.map(quoteForShell).join(' ');
}
