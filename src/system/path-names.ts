import { basename, dirname, join, relative } from 'node:path';
import { debugError } from './debug.ts';
import { resolveParent, resolveRealPath } from './files.ts';
import { homeDirectory, isInside } from './paths.ts';

/** A path as globs see it: relative to the root, or absolute if it is outside. */
export function nameFromRoot(root: string, path: string): string {
  return isInside(root, path) ? relative(root, path) || '.' : path;
}

/** Lists the names of one file: as it was written, then in its real directory, and last what it points to. */
export function listNames(path: string, root: string): string[] {
  try {
    const real = resolveRealPath(path);
    if (real === path) return [path];
    const written = nameBelow(root, path) ?? nameBelow(resolveRealPath(homeDirectory()), path) ?? [];
    return [written, resolveParent(path), real].flat();
  } catch (error) {
    debugError("resolving a tool's path", error);
    return [path];
  }
}

/** Resolves the links in a path only as far as `base`, where globs start, so that a linked directory below it keeps its name. */
function nameBelow(base: string, path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  const parentName = nameBelow(base, parent) ?? (resolveRealPath(parent) === base ? base : undefined);
  return parentName && join(parentName, basename(path));
}
