// A command with subcommands, such as `job`. It is parsed as a program of its own, so each subcommand has its own help.
import type { CAC, Command } from 'cac';
import { usageError } from '../../system/errors.ts';
import { type RegisterCommand, renderFlag } from './command.ts';

export interface CommandGroup {
  /** Its line in the list of commands. */
  description: string;
  /** The subcommand of a call that names none. */
  defaultCommand?: string;
  /** Adds the subcommands. */
  register: RegisterCommand;
}

/** Throws for a call that names no subcommand or misuses one, in plainer words than cac has. */
export function checkSubcommand({ commands, matchedCommand, args, options }: CAC, group: string): void {
  const nameOf = ({ name }: Command): string => `${group} ${name}`;
  if (!matchedCommand) {
    const names = commands.map(({ name }) => name);
    const got = args[0] === undefined ? 'none' : `"${args[0]}"`;
    throw usageError(`${group} expects one of ${names.slice(0, -1).join(', ')} or ${names.at(-1)}, and got ${got}.`);
  }
  for (const option of Object.keys(options).filter((each) => !matchedCommand.hasOption(each))) {
    const owners = commands.filter((each) => each.hasOption(option));
    if (owners.length === 0) continue;
    const flag = renderFlag(owners[0]?.hasOption(option)?.negated ? `no-${option}` : option);
    throw usageError(
      `${nameOf(matchedCommand)} does not take ${flag}. ${flag} is for ${owners.map(nameOf).join(' and ')}.`,
    );
  }
  const [operand, rest] = matchedCommand.args;
  if (operand?.required && (rest ? args.length === 0 : args.length !== 1))
    throw usageError(
      `${nameOf(matchedCommand)} expects one ${operand.value.replace('-', ' ')}, and got ${args.length}.`,
    );
}
