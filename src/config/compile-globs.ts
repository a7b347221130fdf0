import picomatch from 'picomatch';
import type { Globs } from './config.ts';

/**
 * Compiles `files` or `exclude`. A pattern without a slash matches at any depth, a plain directory name covers its
 * contents, and `!` takes away.
 */
export function compileFileGlobs(patterns: string[]): Globs {
  const expand = (pattern: string): string[] => {
    const name = pattern.replace(/\/+$/, '');
    const placed = name.includes('/') ? name.replace(/^\.?\//, '') : `**/${name}`;
    return /[*?][^/]*$/.test(pattern) ? [placed] : [placed, `${placed}/**`];
  };
  const fromHome = patterns.filter((pattern) => pattern.startsWith('~/'));
  const exceptions = patterns.filter(isNegated);
  const homeSource = fromHome.length > 0 ? compile([...fromHome, ...exceptions], expand).source : undefined;
  return { ...compile(patterns, expand), homeSource };
}

/** Compiles `dir`. Its patterns always start at the root, which is `.`. */
export function compileDirectoryGlobs(patterns: string[]): Globs {
  return compile(patterns, (pattern) => [pattern.replace(/^\.?\/|\/+$/g, '') || '.']);
}

/** Compiles `branch`. As in git's own patterns for refs, `*` also matches a slash. */
export function compileBranchGlobs(patterns: string[]): Globs {
  return compile(patterns, (pattern) => [pattern.replace(/^refs\/heads\//, '')], { bash: true });
}

function compile(
  patterns: string[],
  expand: (pattern: string) => string[],
  options: picomatch.PicomatchOptions = {},
): Globs {
  const toSource = (list: string[]): string =>
    list
      // Drop the braces of `*.{ts}`. picomatch would take them literally, which nobody means.
      .flatMap((pattern) => expand(pattern.normalize().replace(/(?<!\\)\{([^{},.]+)\}/g, '$1')))
      // Escape `(auth)`. picomatch would take it as a group, but with no alternatives it can only be part of a name.
      .map((pattern) => pattern.replace(/(?<![\\@!?*+[])\(([^()|\\]*)\)/g, '\\($1\\)'))
      .map((pattern) => picomatch.makeRe(pattern, { dot: true, posix: true, ...options }).source)
      .join('|');
  const wanted = toSource(patterns.filter((pattern) => !isNegated(pattern)));
  const unwanted = toSource(patterns.filter(isNegated).map((pattern) => pattern.slice(1)));
  return { patterns, source: unwanted ? `^(?!${unwanted})(?:${wanted})` : wanted };
}

function isNegated(pattern: string): boolean {
  return pattern.startsWith('!') && !pattern.startsWith('!(');
}
