import { isAbsolute, join, relative } from 'node:path';
import type { ConfiguredHook, Globs } from '../../config/config.ts';
import { isCostlyGlob } from '../../config/glob-cost.ts';
import { resolveRealPath } from '../../system/files.ts';
import { limit } from '../../system/limits.ts';
import { homeDirectory, isInside } from '../../system/paths.ts';
import { finishesWithin } from './time-limit.ts';

/** Thrown by the functions here when a glob runs out of time on one name. */
export class SlowGlobError extends Error {}

export function filterFiles(
  hook: Pick<ConfiguredHook, 'files' | 'exclude'>,
  paths: readonly string[],
  root: string,
): string[] {
  return paths.length === 0 ? [] : paths.filter(createFileFilter(hook, root));
}

export function createFileFilter(
  hook: Pick<ConfiguredHook, 'files' | 'exclude'>,
  root: string,
): (path: string) => boolean {
  const isWanted = hook.files && createFileMatcher(hook.files, root);
  const isExcluded = hook.exclude && createFileMatcher(hook.exclude, root);
  return (path) => (isWanted?.(path) ?? true) && !isExcluded?.(path);
}

/** Each file goes to the deepest matching directory above it, and is left out if there is none. */
export function groupByDirectory(globs: Globs, paths: readonly string[]): Map<string, string[]> {
  const matches = createMatcher(globs.source, globs.patterns);
  const groups = new Map<string, string[]>();
  for (const path of paths.filter((each) => !isAbsolute(each))) {
    const parts = path.split('/');
    for (let depth = parts.length - 1; depth >= 0; depth--) {
      const directory = parts.slice(0, depth).join('/') || '.';
      if (!matches(directory)) continue;
      if (!groups.has(directory)) groups.set(directory, []);
      groups.get(directory)?.push(parts.slice(depth).join('/'));
      break;
    }
  }
  return groups;
}

/**
 * A file outside the worktree is matched as `~/…` or `/…`, so only a glob for any depth, or one from `~`, can hit it.
 * One from `~` also holds inside, since the worktree may be the home directory itself.
 */
function createFileMatcher({ source, homeSource, patterns }: Globs, root: string): (path: string) => boolean {
  const matches = createMatcher(source, patterns);
  const matchesFromHome = homeSource === undefined ? undefined : createMatcher(homeSource, patterns);
  let home: string | undefined;
  const nameFromHome = (path: string): string => {
    home ??= resolveRealPath(homeDirectory());
    return isInside(home, path) ? `~/${relative(home, path)}` : path;
  };
  return (path) =>
    isAbsolute(path)
      ? matches(nameFromHome(path))
      : matches(path) || (matchesFromHome?.(nameFromHome(join(root, path))) ?? false);
}

function createMatcher(source: string, patterns: readonly string[]): (path: string) => boolean {
  // With `s`, a wildcard also spans a newline in a name.
  const pattern = new RegExp(source, 's');
  const matches = (path: string): boolean => pattern.test(path.normalize());
  // `install` refuses such a glob, but an approval by the first release may hold one.
  const costly = patterns.find(isCostlyGlob);
  if (costly === undefined) return matches;
  return (path) => {
    let isMatch = false;
    const test = (): void => {
      isMatch = matches(path);
    };
    if (finishesWithin(limit('globMs', 250), test)) return isMatch;
    throw new SlowGlobError(`glob ${costly} ran out of time`);
  };
}
