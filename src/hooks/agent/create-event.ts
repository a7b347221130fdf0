import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { HookEvent } from '../../protocol/event.ts';
import type { AgentEventName } from '../../protocol/event-names.ts';
import type { Provider, ProviderCall } from '../../providers/provider.ts';
import { pathExists, resolveRealPath } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import type { FileSet } from '../select-hooks.ts';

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
export function listToolFiles({ cwd, paths }: ProviderCall, { event, root }: HookEvent): FileSet {
  const isAfter = event === 'post-tool' || event === 'tool-error';
  const names = paths.flatMap((path) => listRealNames(resolve(cwd, path)).slice(isAfter ? -1 : 0));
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

/** The name as given, in its real directory, and then what it points to. */
function listRealNames(path: string): string[] {
  try {
    return [join(resolveRealPath(dirname(path)), basename(path)), resolveRealPath(path)];
  } catch {
    return [path];
  }
}
