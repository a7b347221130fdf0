import type { CAC, Command } from 'cac';
import { openTerminal } from '../../hooks/report/terminal.ts';
import { showControls, showControlsInPainted, toSafeJson } from '../../system/control-characters.ts';
import { usageError } from '../../system/errors.ts';
import { writeStdout } from '../../system/stdio.ts';

/** Adds a command to the parser. The command's action returns the exit code, or nothing for 0. */
export type RegisterCommand = (cli: CAC) => void;

export interface JsonOption {
  json?: boolean;
}

export function withJsonOption(command: Command): Command {
  return command.option('--json', 'Print JSON');
}

/** Throws if one of these options was given twice, which cac reports as a list. */
export function refuseRepeats<Options>(options: Options, names: readonly (keyof Options & string)[]): void {
  const repeated = names.find((name) => Array.isArray(options[name]));
  if (repeated) throw usageError(`${renderFlag(repeated)} can be given only once.`);
}

/** An option as it is typed: `--timeout-ms` for `timeoutMs`. */
export function renderFlag(option: string): string {
  return `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
}

/** Prints the value as JSON, or the lines that say the same to a person. No control character in them takes effect. */
export function printResult(options: JsonOption, value: unknown, lines: readonly string[]): void {
  const text = renderResult(options, value, lines);
  if (text) writeStdout(text);
}

/** The text that `printResult` prints. */
export function renderResult({ json }: JsonOption, value: unknown, lines: readonly string[]): string {
  if (json) return `${toSafeJson(value)}\n`;
  if (lines.length === 0) return '';
  const show = openTerminal('stdout').hasColor ? showControlsInPainted : showControls;
  return show(`${lines.join('\n')}\n`);
}
