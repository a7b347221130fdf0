import { isAbsolute, resolve } from 'node:path';
import { locateOnDisk } from '../../git/changes/file-names.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { isAfterTool } from '../../protocol/event-names.ts';
import type { ProviderCall } from '../../providers/provider.ts';
import { pathExists } from '../../system/files.ts';
import { listNames, nameFromRoot } from '../../system/path-names.ts';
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
  const files = [...new Set(names)].map((path) => nameFromRoot(root, path));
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
