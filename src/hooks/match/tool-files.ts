import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { locateOnDisk } from '../../git/changes/file-names.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { isAfterTool } from '../../protocol/event-names.ts';
import type { ProviderCall } from '../../providers/provider.ts';
import { debugError } from '../../system/debug.ts';
import { pathExists, resolveRealPath } from '../../system/files.ts';
import { homeDirectory, isInside } from '../../system/paths.ts';
import type { FileSet } from './select-hooks.ts';

/**
 * Lists the files that a tool call names. Before the tool runs, that is every name for them, wherever they are, so
 * that no link gets past a guard. Afterwards a hook acts on them, so it is only those in the worktree.
 */
export function listToolFiles(
  { cwd, paths }: Pick<ProviderCall, 'cwd' | 'paths'>,
  { event, root }: Pick<HookEvent, 'event' | 'root'>,
): FileSet {
  const isAfter = isAfterTool(event);
  const names = paths.flatMap((path) => listNames(resolve(cwd, path), root).slice(isAfter ? -1 : 0));
  const files = [...new Set(names)].map((path) => (isInside(root, path) ? relative(root, path) || '.' : path));
  if (!isAfter) return { files, deleted: [] };
  return splitByExistence(
    root,
    files.filter((path) => !isAbsolute(path)),
  );
}

export function splitByExistence(root: string, paths: readonly string[]): FileSet {
  const { files = [], deleted = [] } = Object.groupBy(paths, (path) =>
    pathExists(locateOnDisk(root, path)) ? 'files' : 'deleted',
  );
  return { files, deleted };
}

/** Lists the names of one file: as it was written, then in its real directory, and last what it points to. */
function listNames(path: string, root: string): string[] {
  try {
    const real = resolveRealPath(path);
    if (real === path) return [path];
    const written = nameBelow(root, path) ?? nameBelow(resolveRealPath(homeDirectory()), path) ?? [];
    return [written, join(resolveRealPath(dirname(path)), basename(path)), real].flat();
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
