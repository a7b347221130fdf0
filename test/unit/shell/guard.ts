import { matchesCommand } from '../../../src/hooks/match/match-command.ts';
import { parseCommands } from '../../../src/shell/parse-commands.ts';

const GUARDS = ['git push --force|-f', 'rm -r|-R|--recursive -f|--force'];

export function isDenied(script: string) {
  const parsed = parseCommands(script);
  return GUARDS.some((pattern) => matchesCommand(pattern, parsed));
}

export const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
