import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseCommands } from '../../../shell/parse-commands.ts';
import { readArguments } from '../../../shell/read-arguments.ts';
import type { Flag } from '../../../shell/read-option.ts';
import { homeDirectory } from '../../../system/paths.ts';

export interface GitCommand {
  subcommand: string;
  /** Those after the subcommand. */
  operands: string[];
  flags: Flag[];
  directory: string;
}

/** A script's git commands as they are written, each with the directory that `cd` and `-C` lead to. */
export function listGitCommands(script: string, start: string): GitCommand[] {
  if (!script.includes('git')) return [];
  let current = start;
  // The parser takes the last command first.
  return parseCommands(script)
    .commands.toReversed()
    .flatMap((command) => {
      if (!['cd', 'pushd', 'git'].includes(command.program)) return [];
      const { flags, globalFlags, operands } = readArguments(command);
      const [first, ...rest] = operands;
      if (command.program !== 'git') current = enter(current, first ?? '~');
      if (command.program !== 'git' || first === undefined) return [];
      const steps = new Set(globalFlags.flatMap(({ name, value }) => (name === '-C' && value ? value : [])));
      return { subcommand: first, operands: rest, flags, directory: [...steps].reduce(enter, current) };
    });
}

export function hasFlag({ flags }: GitCommand, ...names: string[]): boolean {
  return flags.some(({ name }) => names.includes(name));
}

/** A path that only the shell can work out, such as `$dir`, leaves us where we were. */
function enter(from: string, path: string): string {
  const target = resolve(from, path.replace(/^~(?=\/|$)/, homeDirectory));
  return existsSync(target) ? target : from;
}
