import { actionsOf, type ConfiguredHook, type FilterKey, filtersOf, listPatterns } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { isBackgroundHook } from '../background/hook-job.ts';
import { type FileSet, isSubscribed, type Selection, selectHooks, takesFiles } from './select-hooks.ts';
import { dropSwitchedOff } from './switches.ts';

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

/** It asks the engine's own selection, adding one filter at a time, so it cannot disagree with what would happen. */
export function explainHooks(
  hooks: readonly ConfiguredHook[],
  event: HookEvent,
  workspace: Workspace,
  files: FileSet,
): Explanation[] {
  const select = (hook: ConfiguredHook): Selection | undefined => selectHooks([hook], event, () => files)[0];
  const active = dropSwitchedOff(hooks, workspace);
  return hooks.map((hook) => {
    const given = filtersOf(hook);
    const selection = active.includes(hook) ? select(hook) : undefined;
    const explainMiss = (): string => {
      if (!isSubscribed(hook, event)) return `it is on ${hook.on.join(', ')}`;
      if (!active.includes(hook)) return 'it is switched off by AGENTHOOKS or AGENTHOOKS_SKIP';
      const bare = { name: hook.name, layer: hook.layer, on: hook.on };
      const failing = given.find(
        (_, index) =>
          !select({ ...bare, ...Object.fromEntries(given.slice(0, index + 1).map((key) => [key, hook[key]])) }),
      );
      return failing ? describeMiss(failing, showFilter(hook, failing)) : 'there is no file to give it as {files}';
    };
    const matched = given.filter((key) => key !== 'exclude').map((key) => `${key} matches ${showFilter(hook, key)}`);
    return {
      name: hook.name,
      fires: selection !== undefined,
      why: selection
        ? (selection.problem ?? selection.remark ?? (matched.join('; ') || 'it has no filter'))
        : explainMiss(),
      action: actionsOf(hook)
        .map((key) => `${key}: ${hook[key]?.trim()}`)
        .join(),
      background: isBackgroundHook(hook),
      files: selection && (takesFiles(hook) || hook.files) ? selection.files : [],
    };
  });
}

function describeMiss(key: FilterKey, shown: string): string {
  const misses: Record<FilterKey, string> = {
    tool: 'the tool is not',
    command: 'no command matches',
    files: 'no file matches',
    exclude: 'every file is excluded by',
    dir: 'no file is in',
    match: 'no text matches',
  };
  return `${misses[key]} ${shown}`;
}

function showFilter(hook: ConfiguredHook, key: FilterKey): string {
  return listPatterns(hook, key)
    .map((pattern) => `"${pattern}"`)
    .join(', ');
}
