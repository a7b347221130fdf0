import { basename, dirname, relative } from 'node:path';
import { expandBraces, hasWildcard, matchesGlob, matchesPathGlob } from '../../system/glob.ts';
import type { FileEffect, Reach } from '../effects/step.ts';
import { affect, isKnown, joinPath, type Place } from './words.ts';

/** Whether a glob in the style of `.gitignore` names a relative path. Without a slash, it does so at any depth. */
export function namesPath(glob: string, path: string): boolean {
  const pattern = glob.replace(/\/$/, '');
  return pattern.includes('/')
    ? matchesPathGlob(pattern.replace(/^\.?\//, ''), path)
    : matchesGlob(pattern, basename(path));
}

/** As `affect`, for a word that the program itself may expand as a glob. */
export function affectGlob(place: Place, kind: FileEffect['kind'], word: string, below?: Reach): FileEffect[] {
  const names = word.split('/');
  const first = names.findIndex(hasWildcard);
  if (first < 0 || !isKnown(word)) return affect(place, kind, word, below);
  const start = first > 0 ? `${names.slice(0, first).join('/')}/` : '.';
  const [root, globs] = [joinPath(place.cwd, start), expandBraces(names.slice(first).join('/')) ?? ['**']];
  const admits = (path: string): boolean =>
    path.length > root.length &&
    (globs.some((glob) => matchesPathGlob(glob, relative(root, path))) ||
      (below !== undefined && admits(dirname(path))));
  const skipsHidden = !below && !names.slice(first).some((name) => name.startsWith('.'));
  return affect(place, kind, start, { admits, skipsHidden }).map((effect) => ({ ...effect, isMatched: true }));
}

/** The reach of a program that takes globs to include and to exclude. An excluded directory takes its files along. */
export function filterByName(root: string, included: string[], excluded: string[]): Reach {
  const expand = (globs: string[]): string[] => globs.flatMap((glob) => expandBraces(glob) ?? glob);
  const [wanted, unwanted] = [expand(included), expand(excluded)];
  const isExcluded = (path: string): boolean =>
    relative(root, path)
      .split('/')
      .some((_, index, names) => unwanted.some((glob) => namesPath(glob, names.slice(0, index + 1).join('/'))));
  const isIncluded = (path: string): boolean =>
    wanted.length === 0 || wanted.some((glob) => !isKnown(glob) || namesPath(glob, relative(root, path)));
  return { enters: (path) => !isExcluded(path), admits: (path) => isIncluded(path) && !isExcluded(path) };
}
