import type { Globs } from '../../config/config.ts';

/**
 * Compiles globs that have no slash and only `*`, `{a,b}` and a leading `!`. It matches what `compileFileGlobs` would,
 * without the glob library, which is too large for the start-up snapshot.
 */
export function compileNameGlobs(patterns: string[]): Globs {
  const toSource = (glob: string): string => {
    const name = glob.replaceAll('.', '\\.').replaceAll('*', '[^/]*').replace('{', '(?:').replace('}', ')');
    return `(?:^|/)${name.replaceAll(',', '|')}${glob.includes('*') ? '$' : '(?:/|$)'}`;
  };
  const wanted = patterns.filter((glob) => glob[0] !== '!').map(toSource);
  const unwanted = patterns.filter((glob) => glob[0] === '!').map((glob) => `(?!.*${toSource(glob.slice(1))})`);
  return { patterns, source: `^(?=.*(?:${wanted.join('|')}))${unwanted.join('')}` };
}
