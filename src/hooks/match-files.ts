import { isAbsolute, relative } from 'node:path';
import type { ConfiguredHook, Globs } from '../config/config.ts';
import { homeDirectory, isInside } from '../system/paths.ts';

export function filterFiles(hook: ConfiguredHook, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const isWanted = hook.files && createMatcher(hook.files);
  const isExcluded = hook.exclude && createMatcher(hook.exclude);
  return paths.filter((path) => (isWanted?.(path) ?? true) && !isExcluded?.(path));
}

/** Each file goes to the deepest matching directory above it, and is left out if there is none. */
export function groupByDirectory(globs: Globs, paths: readonly string[]): Map<string, string[]> {
  const matches = createMatcher(globs);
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

function createMatcher({ source }: Globs): (path: string) => boolean {
  // With `s`, a wildcard also spans a newline in a name.
  const pattern = new RegExp(source, 's');
  return (path) => pattern.test(nameForMatching(path).normalize());
}

/** A file outside the worktree is matched as `~/…` or `/…`, so only a glob for any depth, or one from `~`, can hit it. */
function nameForMatching(path: string): string {
  return isAbsolute(path) && isInside(homeDirectory(), path) ? `~/${relative(homeDirectory(), path)}` : path;
}
