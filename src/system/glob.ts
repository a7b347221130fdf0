// Globs as a shell reads them. They are matched by hand, since a regular expression could backtrack for minutes.

/** The longest pattern worth trying, since no path is longer. */
export const longestPattern = 4096;

const globToken = /\\.|\[[!^]?(?:\[:\w+:\]|.)(?:\[:\w+:\]|[^\]]){0,99}\]|./gsu;

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]{},~]/g, '\\$&');
}

export function unescapeGlob(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[[^[]+\]/.test(pattern.replace(/\\./gs, '_'));
}

/** Matches with `*`, `?` and `[…]`, all of which also match a slash. */
export function matchesGlob(pattern: string, text: string): boolean {
  if (!/[\\*?[]/.test(pattern)) return pattern === text;
  return matchesSequence(pattern.match(globToken) ?? [], [...text], '*', matchesCharacter);
}

/** Matches a path name by name, where `**` is any number of names. */
export function matchesPathGlob(pattern: string, path: string, matchesName = matchesGlob): boolean {
  return matchesSequence(pattern.split('/'), path.split('/'), '**', matchesName);
}

/**
 * Matches items against tokens, where `any` stands for any number of items. It backtracks only to the latest `any`, so
 * the time is at most the product of the two lengths.
 */
function matchesSequence(
  tokens: string[],
  items: string[],
  any: string,
  matches: (token: string, item: string) => boolean,
): boolean {
  let [next, afterAny, taken] = [0, -1, 0];
  for (let index = 0; index < items.length; ) {
    const token = tokens[next];
    if (token === any) [afterAny, taken] = [++next, index];
    else if (token !== undefined && matches(token, items[index] as string)) [next, index] = [next + 1, index + 1];
    else if (afterAny < 0) return false;
    else [next, index] = [afterAny, ++taken];
  }
  return tokens.slice(next).every((token) => token === any);
}

function matchesCharacter(token: string, character: string): boolean {
  if (token.length === 1 || token[0] !== '[') return token === '?' || token.replace(/^\\(?=.)/s, '') === character;
  // A named class such as `[:digit:]` is taken to match.
  if (token.includes('[:')) return true;
  const isNegated = /^\[[!^]../s.test(token);
  const ranges = [...unescapeGlob(token.slice(isNegated ? 2 : 1, -1)).matchAll(/(.)(?:-(.))?/gsu)];
  return isNegated !== ranges.some(([, from = '', to = from]) => from <= character && character <= to);
}

/** The patterns that `{a,b}` and `{1..3}` stand for. Undefined if there are more than `most`, or it is too long to try. */
export function expandBraces(pattern: string, most = 1000): string[] | undefined {
  const results: string[] = [];
  const pending = [pattern];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const alternatives = splitFirstBraces(next, most);
    if (results.length + pending.length + (alternatives?.length ?? 1) > most) return undefined;
    if (alternatives && next.length > longestPattern) return undefined;
    if (alternatives) pending.push(...alternatives.reverse());
    else results.push(next);
  }
  return results;
}

function splitFirstBraces(pattern: string, most: number): string[] | undefined {
  const open: number[][] = [];
  let first: { start: number; end: number; choices: string[] } | undefined;
  for (const { 0: character, index } of pattern.matchAll(/\\.|[{},]/gs)) {
    if (character === '{') open.push([index]);
    if (character === ',') open.at(-1)?.push(index);
    const [start, ...commas] = (character === '}' && open.pop()) || [];
    if (start === undefined || (first && first.start < start)) continue;
    const pieces = [start, ...commas].map((from, at) => pattern.slice(from + 1, commas[at] ?? index));
    const choices = commas.length > 0 ? pieces : listSequence(pieces[0] as string, most + 1);
    if (choices) first = { start, end: index + 1, choices };
  }
  return first?.choices.map((choice) => pattern.slice(0, first.start) + choice + pattern.slice(first.end));
}

function listSequence(text: string, most: number): string[] | undefined {
  const [, from, to = '', by = '1'] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(text) ?? [];
  if (from === undefined || /\d/.test(from) !== /\d/.test(to)) return undefined;
  const isNumeric = /\d/.test(from);
  const [start = 0, end = 0] = [from, to].map((edge) => (isNumeric ? Number(edge) : edge.charCodeAt(0)));
  const step = (Number(by) || 1) * (end < start ? -1 : 1);
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length: Math.min(most, Math.floor((end - start) / step) + 1) }, (_, index) =>
    isNumeric ? String(start + index * step).padStart(width, '0') : String.fromCharCode(start + index * step),
  );
}
