import type { CAC, Command } from 'cac';
import { writeStdout } from '../../system/stdio.ts';

/** Each command's file exports one. Its action returns the exit code, or nothing for 0. */
export type RegisterCommand = (cli: CAC) => void;

export interface JsonOption {
  json?: boolean;
}

export function withJsonOption(command: Command): Command {
  return command.option('--json', 'Print JSON');
}

/** Prints the value as JSON, or the lines that say the same to a person. */
export function printResult({ json }: JsonOption, value: unknown, lines: readonly string[]): void {
  if (json) writeStdout(`${JSON.stringify(value)}\n`);
  else if (lines.length > 0) writeStdout(`${lines.join('\n')}\n`);
}
