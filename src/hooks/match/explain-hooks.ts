import { actionsOf, type ConfiguredHook, type FilterKey, filtersOf, listPatterns } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { debug, isDebugging } from '../../system/debug.ts';
import { addGuardedFiles } from './guarded-files.ts';
import {
  type FileSet,
  isBackgroundHook,
  isSubscribed,
  type Selection,
  selectHooks,
  takesFiles,
} from './select-hooks.ts';
import { dropSwitchedOff, readSwitches } from './switches.ts';

export interface Explanation {
  name: string;
  fires: boolean;
  /** What matched, or the first thing that did not. */
  why: string;
  /** Such as `deny: Push a new commit instead.` */
  action: string;
  background: boolean;
  files: string[];
}

type ListFiles = (hook: ConfiguredHook) => FileSet;

/** The first thing that keeps a hook from firing. `filter` is there when the reason reads on into its patterns. */
interface Miss {
  reason: string;
  filter?: FilterKey;
}

const filterMisses: Record<FilterKey, string> = {
  tool: 'the tool is not',
  command: 'no command matches',
  files: 'no file matches',
  exclude: 'every file is excluded by',
  dir: 'no file is in',
  match: 'no text matches',
};

/** Says of each hook whether an event fires it, and why. It asks the engine's own selection, so the two cannot disagree. */
export function explainHooks(
  hooks: readonly ConfiguredHook[],
  event: HookEvent,
  workspace: Workspace,
  files: FileSet,
): Explanation[] {
  const call = { tool: event.tool, cwd: event.cwd, paths: files.files };
  const listFiles: ListFiles = (hook) => addGuardedFiles(files, hook, call, event);
  return hooks.map((hook) => {
    const [selection] = selectHooks(dropSwitchedOff([hook], workspace), event, listFiles);
    return {
      name: hook.name,
      fires: selection !== undefined,
      why: selection ? describeMatch(selection) : describeMiss(hook, findMiss(hook, event, workspace, listFiles)),
      action: actionsOf(hook)
        .map((key) => `${key}: ${hook[key]?.trim()}`)
        .join(),
      background: isBackgroundHook(hook),
      files: selection && (takesFiles(hook) || hook.files) ? selection.files : [],
    };
  });
}

/** Traces the same for the hooks that did not fire. It names a filter but not its patterns, which may hold a secret. */
export function traceMisses(
  hooks: readonly ConfiguredHook[],
  selections: readonly Selection[],
  { event, workspace, listFiles }: { event: HookEvent; workspace: Workspace; listFiles: ListFiles },
): void {
  if (!isDebugging()) return;
  for (const hook of hooks.filter((each) => !selections.some((selection) => selection.hook === each))) {
    const { reason, filter } = findMiss(hook, event, workspace, listFiles);
    debug(`hook ${hook.name}: does not fire, since ${reason}${filter ? ` its "${filter}"` : ''}`);
  }
}

/** Adds one filter at a time, until the hook no longer fires. */
function findMiss(hook: ConfiguredHook, event: HookEvent, workspace: Workspace, listFiles: ListFiles): Miss {
  if (!isSubscribed(hook, event)) return { reason: `it is on ${hook.on.join(', ')}` };
  const switchedOff = readSwitches(workspace)(hook);
  if (switchedOff) return { reason: switchedOff };
  const partial: ConfiguredHook = { name: hook.name, layer: hook.layer, on: hook.on, deny: hook.deny, ask: hook.ask };
  for (const filter of filtersOf(hook)) {
    Object.assign(partial, { [filter]: hook[filter] });
    if (selectHooks([partial], event, listFiles).length === 0) return { reason: filterMisses[filter], filter };
  }
  return { reason: 'there is no file to give it as {files}' };
}

function describeMiss(hook: ConfiguredHook, { reason, filter }: Miss): string {
  return filter ? `${reason} ${showFilter(hook, filter)}` : reason;
}

function describeMatch({ hook, problem, remark }: Selection): string {
  const matched = filtersOf(hook)
    .filter((key) => key !== 'exclude')
    .map((key) => `${key} matches ${showFilter(hook, key)}`);
  return problem ?? remark ?? (matched.join('; ') || 'it has no filter');
}

function showFilter(hook: ConfiguredHook, key: FilterKey): string {
  return listPatterns(hook, key)
    .map((pattern) => `"${pattern}"`)
    .join(', ');
}
