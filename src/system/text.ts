import { showControls } from './control-characters.ts';
import { matchesGlob } from './glob.ts';

export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** For a command that a person reads: a plain word stays as it is. */
export function quoteIfNeeded(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : quoteForShell(text);
}

export function quoteForGitConfig(value: string): string {
  return `"${value.replaceAll(/["\\]/g, '\\$&')}"`;
}

/** The value again, from what `quoteForGitConfig` put between the quotes. */
export function unescapeGitConfig(text: string): string {
  return text.replaceAll(/\\(.)/g, '$1');
}

/** Undoes git's C-style quoting of a path. */
export function unquoteGitPath(name: string): string {
  if (!name.startsWith('"')) return name;
  const escapes: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** Cuts the middle out of a long text. Tools print their first error at the top and their summary at the bottom. */
export function shorten(text: string, limitCharacters: number): string {
  if (text.length <= limitCharacters) return text;
  const half = Math.floor((limitCharacters - 50) / 2);
  const marker = `\n[… ${text.length - half * 2} characters left out …]\n`;
  return `${text.slice(0, half)}${marker}${text.slice(-half)}`.toWellFormed();
}

/** Puts a text on one line of at most `width` characters, with its control characters spelled out. */
export function flattenText(text: string, width = 120): string {
  const line = showControls(text.replace(/\s+/g, ' ').trim());
  return line.length > width ? `${line.slice(0, width - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : line;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)}ms`;
  if (milliseconds < 59_950) return `${Number((milliseconds / 1000).toFixed(1))}s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}m${seconds % 60 ? ` ${seconds % 60}s` : ''}`;
}

/** Local time as `2026-01-31 14:05:09`, which is how the Swedish locale writes it. */
export function formatTime(at: number): string {
  return new Date(at).toLocaleString('sv');
}

export function pluralize(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Names the first few, and counts the rest: `a, b and 3 more`. */
export function listSome(names: readonly string[], most = 5): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** Matches a pattern in which `*` is any run of characters and `?` any one. All else is literal. */
export function matchesWildcard(pattern: string, text: string): boolean {
  return /[*?]/.test(pattern) ? matchesGlob(pattern.replace(/[\\[]/g, '\\$&'), text) : pattern === text;
}

export function wildcardSource(pattern: string): string {
  return pattern
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*');
}
