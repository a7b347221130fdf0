import { type Flag, isOption, readOption } from './read-option.ts';
import type { SimpleCommand } from './simple-command.ts';
import { completeGitOption } from './syntax/git-options.ts';
import { getValueOptions, SUBCOMMAND_PROGRAMS, UNCLUSTERED_PROGRAMS } from './syntax/programs.ts';

export type Arguments = {
  flags: Flag[];
  /** Git's own flags, which mean something else after the subcommand: `git -c k=v switch -c topic`. */
  globalFlags: Flag[];
  operands: string[];
  /** The subcommand, where there is one, is among this many leading operands. */
  subcommandReach: number;
};

/** Sorts a command's arguments into flags and operands. */
export function readArguments({ program, args }: SimpleCommand): Arguments {
  const result: Arguments = { flags: [], globalFlags: [], operands: [], subcommandReach: Infinity };
  const clusters = !UNCLUSTERED_PROGRAMS.has(program);
  let valueOptions = getValueOptions(program);
  let awaitsSubcommand = SUBCOMMAND_PROGRAMS.has(program);
  let optionsEnded = false;
  let mayBeValue = false;

  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    if (optionsEnded || !isOption(word)) {
      result.operands.push(word);
      // `cargo +nightly publish` names a toolchain first.
      if (awaitsSubcommand && !mayBeValue && !word.startsWith('+')) {
        awaitsSubcommand = false;
        result.subcommandReach = result.operands.length;
        valueOptions = getValueOptions(`${program} ${word}`);
      }
      mayBeValue = false;
      continue;
    }

    const whole = program === 'git' ? completeGitOption(result.operands[0] ?? '', word) : word;
    const { flags, takesNext } = readOption(whole, args[index + 1], valueOptions, clusters);
    // Only for git do we know every option that may precede the subcommand. Elsewhere the next word may be a value.
    const isGlobal = awaitsSubcommand && program === 'git';
    (isGlobal ? result.globalFlags : result.flags).push(...flags);
    mayBeValue = !isGlobal && !takesNext && !word.includes('=');
    optionsEnded = word === '--' && program !== 'find';
    if (takesNext) index++;
  }
  return result;
}
