import type { CommandLine } from '../../system/process/command-line.ts';
import type { LaunchFlag } from '../contracts/mcp.ts';

/** How many values a flag takes. `many` runs up to the next flag. */
export type FlagTable = Readonly<Record<string, 'none' | 'one' | 'many'>>;

/**
 * Picks the table's flags from a command line, in order, in their separate, `=` and attached forms, up to `--`.
 * Undefined when there are some and the arguments are not exact, since a guess could replay part of a prompt.
 */
export function readLaunchFlags({ args, isExact }: CommandLine, table: FlagTable): LaunchFlag[] | undefined {
  const flags: LaunchFlag[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined && arg !== '--'; arg = rest.shift()) {
    const [, name = arg, attached] = /^(--[^=]+)=(.*)$/s.exec(arg) ?? /^(-\w)(?=.)=?(.*)$/s.exec(arg) ?? [];
    if (!Object.hasOwn(table, name)) continue;
    const value = table[name] === 'none' ? undefined : (attached ?? rest.shift());
    if (table[name] === 'none') flags.push([name]);
    else if (value !== undefined) flags.push([name, value]);
    if (table[name] !== 'many' || attached !== undefined) continue;
    while (rest[0]?.startsWith('-') === false) flags.push([name, rest.shift()]);
  }
  return isExact || flags.length === 0 ? flags : undefined;
}

export function listFlagValues(flags: readonly LaunchFlag[], ...names: string[]): string[] {
  return flags.flatMap(([name, value]) => (names.includes(name) ? (value ?? []) : []));
}

export function renderFlags(flags: readonly LaunchFlag[]): string[] {
  return flags.flat().filter((word) => word !== undefined);
}

/** A flag with its value, or nothing where either is missing. */
export function flagWith(flag: string | undefined, value: string | undefined): string[] {
  return flag === undefined || value === undefined ? [] : [flag, value];
}
