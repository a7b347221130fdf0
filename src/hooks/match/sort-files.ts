import { dirname, isAbsolute } from 'node:path';
import type { ConfiguredHook } from '../../config/config.ts';
import { createLinkTest, isMisdecoded } from '../../git/changes/file-names.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { isBeforeTool } from '../../protocol/event-names.ts';

/** What git knows of an event's files, beyond their paths. `Changes` explains each. */
export interface FileFacts {
  links?: readonly string[];
  merged?: readonly string[];
}

export interface SortedFiles {
  handed?: string[];
  /** They trigger the hook, as deletions do, but it is not given them. */
  withheld?: string[];
  /** It would be given them, if their names were UTF-8. */
  misnamed?: string[];
}

/** Sorts the files that match a hook by whether it may be given them. */
export function sortMatchingFiles(
  hook: ConfiguredHook,
  paths: readonly string[],
  { links, merged }: FileFacts,
  { event, root, tool }: HookEvent,
): SortedFiles {
  const isProgram = (hook.run ?? hook.module) !== undefined;
  // Before a tool, a check judges the call as a guard does. Without every name of a file, a link would get past it.
  const avoidsLinks = isProgram && (hook.fix === true || !isBeforeTool(event));
  const wantsLinks = hook.types?.includes('symlink');
  const excused = new Set([...(merged ?? []), ...((avoidsLinks && !wantsLinks && links) || [])]);
  const isLinked = avoidsLinks && !links ? createLinkTest(root) : undefined;
  return Object.groupBy(paths, (path) => {
    // An absolute path is outside the worktree, where a link may have led.
    if (excused.has(path) || isLinked?.(wantsLinks ? dirname(path) : path) || (hook.fix && isAbsolute(path)))
      return 'withheld';
    // A tool's paths arrive as text, so decoding did them no damage.
    return isProgram && !tool && isMisdecoded(root, path) ? 'misnamed' : 'handed';
  });
}
