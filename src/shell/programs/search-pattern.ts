import { debugError } from '../../system/debug.ts';
import { isKnown } from './words.ts';

export interface SearchStyle {
  syntax: 'fixed' | 'basic' | 'extended';
  ignoresCase?: boolean;
  matchesWords?: boolean;
}

const mostSteps = 1e8;
const classes: Readonly<Record<string, string>> = { space: '\\s', digit: '\\d', alpha: 'a-zA-Z', alnum: 'a-zA-Z\\d' };

/** Gives a test of one line against a search's patterns. It answers undefined where it cannot tell, or not quickly. */
export function compileSearch(patterns: string[], style: SearchStyle): (line: string) => boolean | undefined {
  const source = patterns.flatMap((text) => text.split('\n').map((line) => translate(line, style))).join('|');
  const operators = source.replace(/\\[^1-9]/g, '_');
  // A repeated group can take exponential time, and JavaScript reads the rest differently.
  if (!isKnown(source) || /\)[*+{]|\\[1-9]|\[:/.test(operators) || /\\[pPAzKQh]/.test(source)) return () => undefined;
  const branches = operators.includes('(') ? [operators] : operators.split('|');
  const repeats = branches.reduce((most, branch) => Math.max(most, branch.split(/[*+{]/).length), 0);
  const choices = 2 ** (operators.split(/[?(]/).length - 1);
  try {
    const expression = new RegExp(
      style.matchesWords ? `(?<!\\w)(?:${source})(?!\\w)` : source,
      style.ignoresCase ? 'i' : '',
    );
    return (line) => (line.length ** repeats * choices > mostSteps ? undefined : expression.test(line));
  } catch (error) {
    debugError("reading a search's pattern", error instanceof Error ? error.name : error);
    return () => undefined;
  }
}

function translate(pattern: string, { syntax }: SearchStyle): string {
  if (syntax === 'fixed') return pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const source = pattern.replace(/\[:(\w+):\]/g, (text, name) => classes[name] ?? text).replace(/\\[<>]/g, '\\b');
  if (syntax === 'extended') return source;
  // In a basic expression these are operators only after a backslash.
  return source.replace(/\\?[+?(){}|]|\\./g, (text) =>
    /^\\[+?(){}|]/.test(text) ? text.slice(1) : text.length === 1 ? `\\${text}` : text,
  );
}
