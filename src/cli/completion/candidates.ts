// What can come next on a command line, read from the same parser that would run it.
import type { CAC } from 'cac';
import { debugError } from '../../system/debug.ts';
import { writeStdout } from '../../system/stdio.ts';
import { listFlags } from '../shared/unknown-options.ts';
import { type Candidate, listValues } from './values.ts';

type CreateParser = (args: readonly string[]) => Promise<{ cli: CAC; words: readonly string[] }>;

/** Prints each word that completes the last argument, with a tab and its description if it has one. */
export async function printCandidates(args: readonly string[], createParser: CreateParser): Promise<number> {
  const typed = args.at(-1) ?? '';
  try {
    const { cli, words } = await createParser(args.slice(0, -1));
    // A config that nobody has approved may hold a name that would write to the terminal.
    const matching = listCandidates(cli, words, typed).filter(
      ({ word }) => word.startsWith(typed) && !/\p{C}/u.test(word),
    );
    const lines = matching.map(({ word, description }) => `${word}${description ? `\t${description}` : ''}\n`);
    writeStdout([...new Set(lines)].join(''));
  } catch (error) {
    debugError('completing', error);
  }
  return 0;
}

function listCandidates(cli: CAC, words: readonly string[], typed: string): Candidate[] {
  if (words.includes('--')) return [];
  const command = cli.commands.find(({ name }) => name === words.find((word) => !word.startsWith('-')));
  const flags = listFlags(cli, command);
  const valueNameOf = (word: string | undefined): string | undefined => flags.find(({ flag }) => flag === word)?.value;
  const [, ...operands] = words.filter((word, index) => !word.startsWith('-') && !valueNameOf(words[index - 1]));
  const valuesOf = (flag: string): Candidate[] =>
    listValues([flag, `<${valueNameOf(flag)}>`], { operands, word: typed });
  const previous = words.at(-1) ?? '';
  if (valueNameOf(previous)) return valuesOf(previous);
  const [, joined] = /^(--[\w-]+)=/.exec(typed) ?? [];
  if (joined) return valuesOf(joined).map((each) => ({ ...each, word: `${joined}=${each.word}` }));
  if (typed.startsWith('-')) return flags.map(({ flag, description }) => ({ word: flag, description }));
  if (!command) return cli.commands.map(({ name, description }) => ({ word: name, description }));
  const operand = `<${(command.args[operands.length] ?? command.args.find(({ variadic }) => variadic))?.value}>`;
  return listValues([`${command.name} ${operand}`, operand], { operands, word: typed });
}
