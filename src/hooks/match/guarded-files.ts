import type { ConfiguredHook } from '../../config/config.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { isBeforeTool } from '../../protocol/event-names.ts';
import { analyzeCall } from '../../shell/effects/analyze-script.ts';
import { type Access, type FileCall, findTouchedFiles } from '../../shell/effects/touched-files.ts';
import { createFileFilter } from './match-files.ts';
import { type FileSet, isFileGuard } from './select-hooks.ts';

/** Adds to the files that a call names those which its shell command or search would reach, for a guard with `files`. */
export function addGuardedFiles(named: FileSet, hook: ConfiguredHook, call: FileCall, event: HookEvent): FileSet {
  const toolClass = call.tool?.class;
  if (!isFileGuard(hook) || !isBeforeTool(event.event) || !call.tool) return named;
  const isOnAnyTool = hook.on.includes(event.event) || hook.on.includes(`${event.provider}:${event.native}`);
  const accesses = (['read', 'write'] satisfies Access[]).filter(
    (access) => isOnAnyTool || hook.on.includes(access === 'read' ? 'pre-read' : 'pre-edit'),
  );
  const isCovered = createFileFilter(hook, event.root);
  const touched = accesses.flatMap((access) => findTouchedFiles(call, event.root, access, isCovered));
  // To list a directory, or to search it in vain, is not to read it.
  const kept = isOnAnyTool || toolClass !== 'search' ? named.files : [];
  const files = [...new Set([...kept, ...touched.map(({ name }) => name)])];
  return { files, deleted: [], problem: analyzeCall(call).problem };
}
