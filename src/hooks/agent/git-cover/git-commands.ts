import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { analyzeCall, type ToolCall } from '../../../shell/effects/analyze-script.ts';
import { readArguments } from '../../../shell/read-arguments.ts';
import type { Flag } from '../../../shell/read-option.ts';

export interface GitCommand {
  subcommand: string;
  /** Those after the subcommand. */
  operands: string[];
  /** One of them is known only to the shell, and stands as it was written. */
  hasUnknownOperand: boolean;
  flags: Flag[];
  directory: string;
}

/** A call's git commands, each with the directory that `cd` and `-C` lead to. */
export function listGitCommands(call: ToolCall): GitCommand[] {
  if (!call.tool?.command?.includes('git')) return [];
  let current = call.commandDirectory ?? call.cwd;
  return analyzeCall(call).steps.flatMap((step) => {
    current = enter(current, step.cwd ?? '.');
    if (step.program !== 'git') return [];
    const { flags, globalFlags, operands: words } = readArguments(step);
    const [subcommand, ...operands] = words;
    if (subcommand === undefined) return [];
    const hasUnknownOperand = step.args.some((word, index) => step.unknownArgs.has(index) && operands.includes(word));
    const moves = new Set(globalFlags.flatMap(({ name, value }) => (name === '-C' && value ? value : [])));
    return { subcommand, operands, hasUnknownOperand, flags, directory: [...moves].reduce(enter, current) };
  });
}

/** A path that only the shell can work out, such as `$dir`, leaves us where we were. */
function enter(from: string, path: string): string {
  const target = resolve(from, path);
  return existsSync(target) ? target : from;
}
