import { relative } from 'node:path';
import { hasWildcard, longestPattern, matchesGlob, matchesPathGlob, unescapeGlob } from '../../system/glob.ts';
import { limit } from '../../system/limits.ts';
import { inspect, listEntries } from '../programs/disk.ts';
import { addPlaceholder, isKnown, joinPath } from '../programs/words.ts';
import { type Scope, spend } from './scope.ts';

/**
 * The words that a glob becomes. One with `**`, or that would take too many directory entries, becomes a listing
 * instead, which is matched only if a guard asks.
 */
export function expandGlob(pattern: string, scope: Scope): string[] {
  const text = unescapeGlob(pattern);
  if (pattern.length > longestPattern || !hasWildcard(pattern)) return [text];
  const names = pattern.split('/');
  const fixed = names.splice(0, names.findIndex(hasWildcard));
  const prefix = unescapeGlob(fixed.map((name) => `${name}/`).join(''));
  const path = joinPath(scope.cwd, prefix);
  if (!isKnown(path) || !isKnown(text)) return [text];
  const matchesName = (glob: string, name: string): boolean =>
    (!name.startsWith('.') || /^\\?\./.test(glob) || scope.options.has('dotglob')) && matchesGlob(glob, name);

  let found = [prefix];
  let entriesLeft = names.includes('**') ? -1 : limit('globEntries', 10_000);
  for (const [index, glob] of names.entries()) {
    const slash = index < names.length - 1 ? '/' : '';
    found = found.flatMap((parent) => {
      if (entriesLeft < 0) return [];
      if (!hasWildcard(glob))
        return inspect(joinPath(scope.cwd, parent + unescapeGlob(glob))) ? parent + unescapeGlob(glob) + slash : [];
      const entries = listEntries(joinPath(scope.cwd, parent));
      entriesLeft -= entries.length;
      spend(scope.walk, entries.length / 4);
      const matching = entries.flatMap(({ name }) => (matchesName(glob, name) ? parent + name + slash : []));
      return matching.filter((word) => !slash || inspect(joinPath(scope.cwd, word))?.isDirectory());
    });
  }
  if (entriesLeft < 0) {
    const admits = (file: string): boolean =>
      file !== path && matchesPathGlob(names.filter(Boolean).join('/'), relative(path, file), matchesName);
    return [addPlaceholder(scope.words, { written: text, listing: { path, shownAs: prefix, reach: { admits } } })];
  }
  for (const word of found) scope.words.matched.add(word);
  return found.length > 0 ? found.sort() : [text];
}
