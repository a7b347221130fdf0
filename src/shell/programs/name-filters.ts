import { basename, relative } from 'node:path';
import { expandBraces, matchesGlob, matchesPathGlob } from '../../system/glob.ts';
import type { Reach } from '../effects/step.ts';
import { isKnown } from './words.ts';

/** Whether a glob in the style of `.gitignore` names a relative path. Without a slash, it does so at any depth. */
export function namesPath(glob: string, path: string): boolean {
  const pattern = glob.replace(/\/$/, '');
  return pattern.includes('/')
    ? matchesPathGlob(pattern.replace(/^\.?\//, ''), path)
    : matchesGlob(pattern, basename(path));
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
