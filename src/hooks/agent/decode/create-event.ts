import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { HookEvent } from '../../../protocol/event.ts';
import type { AgentEventName } from '../../../protocol/event-names.ts';
import type { Provider, ProviderCall } from '../../../providers/provider.ts';
import { pathExists, resolveRealPath } from '../../../system/files.ts';
import { homeDirectory, isInside } from '../../../system/paths.ts';
import type { FileSet } from '../../match/select-hooks.ts';

export function commonEventOf(provider: Provider, call: ProviderCall): AgentEventName | undefined {
  return call.nativeOnly ? undefined : (call.event ?? provider.events[call.native]?.event);
}

/** Its `files` are filled in for each hook. */
export function createEvent(provider: Provider, call: ProviderCall, root: string, raw: unknown): HookEvent {
  return {
    provider: provider.name,
    event: commonEventOf(provider, call) ?? `${provider.name}:${call.native}`,
    native: call.native,
    session: { id: call.sessionId, turn: call.turnId, agent: call.subagent?.id },
    cwd: call.cwd,
    root,
    files: [],
    tool: call.tool,
    prompt: call.prompt,
    raw,
  };
}

/**
 * Before a tool runs, guards get every name for its files, wherever they are. Afterwards a hook acts on them, so it
 * gets only those in the worktree.
 */
export function listToolFiles(
  { cwd, paths }: Pick<ProviderCall, 'cwd' | 'paths'>,
  { event, root }: Pick<HookEvent, 'event' | 'root'>,
): FileSet {
  const isAfter = event === 'post-tool' || event === 'tool-error';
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
    pathExists(join(root, path)) ? 'files' : 'deleted',
  );
  return { files, deleted };
}

/** The name as it was written, then in its real directory, and last what it points to. */
function listNames(path: string, root: string): string[] {
  try {
    const real = resolveRealPath(path);
    if (real === path) return [path];
    const written = nameBelow(root, path) ?? nameBelow(resolveRealPath(homeDirectory()), path) ?? [];
    return [written, join(resolveRealPath(dirname(path)), basename(path)), real].flat();
  } catch {
    return [path];
  }
}

/** Links are followed only as far as `base`, where globs start, so that a linked directory below it keeps its name. */
function nameBelow(base: string, path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  const parentName = nameBelow(base, parent) ?? (resolveRealPath(parent) === base ? base : undefined);
  return parentName && join(parentName, basename(path));
}
