import { quoteForShell } from './text.ts';

/**
 * A `.sh` file's text, ready to run, with its parameters assigned in front. Comment lines are dropped, so that rewording
 * one outdates no installed script. Those that silence shellcheck stay, since it also checks the result.
 */
export function renderScript(text: string, parameters: Record<string, string | number> = {}): string {
  const assignments = Object.entries(parameters).map(([name, value]) => `${name}=${quoteForShell(String(value))}\n`);
  return assignments.join('') + text.replace(/^ *#(?! shellcheck disable=).*\n/gm, '').trimStart();
}
