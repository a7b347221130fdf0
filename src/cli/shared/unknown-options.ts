import type { CAC, Command } from 'cac';
import { suggest } from '../../config/suggest.ts';
import { usageError } from '../../system/errors.ts';

/** A command's options as they are typed, each with the name of its value if it takes one. */
export function listFlags(
  cli: CAC,
  command: Command | undefined,
): { flag: string; value?: string; description: string }[] {
  return [...(command?.options ?? []), ...cli.globalCommand.options].flatMap(({ rawName, description }) => {
    const [, flag, value] = /(--[\w-]+)(?: [<[](.+)[>\]])?/.exec(rawName) ?? [];
    return flag ? { flag, value, description } : [];
  });
}

/** Throws for a long option that the command lacks. cac would name it by its own key, such as `--fromRef`. */
export function refuseUnknownOptions(cli: CAC, command: Command, words: readonly string[]): void {
  if (command.config.allowUnknownOptions) return;
  const squash = (name: string): string => name.replaceAll('-', '');
  const unknown = Object.keys(cli.options)
    .filter((key) => key !== '--' && !command.hasOption(key) && !cli.globalCommand.hasOption(key))
    .map((key) => squash(key).toLowerCase());
  const typed = words
    .map((word) => word.replace(/=.*/s, ''))
    .find((word) => word.startsWith('--') && unknown.includes(squash(word.replace(/^--no-|\..*/g, '')).toLowerCase()));
  if (typed === undefined) return;
  const meant = suggest(
    typed,
    listFlags(cli, command).map(({ flag }) => flag),
  );
  throw usageError(`Unknown option \`${typed}\`.${meant ? ` Did you mean \`${meant}\`?` : ''}`);
}
