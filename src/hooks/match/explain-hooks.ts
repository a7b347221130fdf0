import { actionsOf, type ConfiguredHook, type FilterKey, filtersOf, listPatterns } from '../../config/config.ts';
import { debug, isDebugging } from '../../system/debug.ts';
import { findUnmetCondition, type Occasion } from './conditions.ts';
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
  /** What is left to decide when it runs, and how it runs, such as `after: build`. */
  terms: string[];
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
  except: 'every matching command is excepted by',
  files: 'no file matches',
  exclude: 'every file is excluded by',
  types: 'no file has the type',
  dir: 'no file is in',
  match: 'no text matches',
};

/** Says of each hook whether an event fires it, and why. It asks the engine's own selection, so the two cannot disagree. */
export function explainHooks(hooks: readonly ConfiguredHook[], occasion: Occasion, files: FileSet): Explanation[] {
  const { event, workspace } = occasion;
  const call = { tool: event.tool, cwd: event.cwd, paths: files.files };
  const listFiles: ListFiles = (hook) => addGuardedFiles(files, hook, call, event);
  return hooks.map((hook) => {
    const [selection] = selectHooks(
      dropSwitchedOff(findUnmetCondition(hook, occasion) ? [] : [hook], workspace),
      event,
      listFiles,
    );
    return {
      name: hook.name,
      fires: selection !== undefined,
      why: selection ? describeMatch(selection) : explainMiss(hook, occasion, listFiles),
      action: actionsOf(hook)
        .map((key) => `${key}: ${hook[key]?.trim()}`)
        .join(),
      terms: listTerms(hook),
      background: isBackgroundHook(hook),
      files: selection && (takesFiles(hook) || hook.files || hook.types) ? selection.files : [],
    };
  });
}

/** Traces the same for the hooks that did not fire. It names a filter but not its patterns, which may hold a secret. */
export function traceMisses(
  hooks: readonly ConfiguredHook[],
  selections: readonly Selection[],
  { listFiles, ...occasion }: Occasion & { listFiles: ListFiles },
): void {
  if (!isDebugging()) return;
  for (const hook of hooks.filter((each) => !selections.some((selection) => selection.hook === each))) {
    const { reason, filter } = findMiss(hook, occasion, listFiles);
    debug(`hook ${hook.name}: does not fire, since ${reason}${filter ? ` its "${filter}"` : ''}`);
  }
}

/** Says why a hook does not fire. */
export function explainMiss(hook: ConfiguredHook, occasion: Occasion, listFiles: ListFiles): string {
  const { reason, filter } = findMiss(hook, occasion, listFiles);
  return filter ? `${reason} ${showFilter(hook, filter)}` : reason;
}

/** Adds one filter at a time, until the hook no longer fires. */
function findMiss(hook: ConfiguredHook, occasion: Occasion, listFiles: ListFiles): Miss {
  const { event, workspace } = occasion;
  if (!isSubscribed(hook, event)) return { reason: `it is on ${hook.on.join(', ')}` };
  const switchedOff = readSwitches(workspace)(hook) ?? findUnmetCondition(hook, occasion);
  if (switchedOff) return { reason: switchedOff };
  const partial: ConfiguredHook = { name: hook.name, layer: hook.layer, on: hook.on, deny: hook.deny, ask: hook.ask };
  for (const filter of filtersOf(hook)) {
    Object.assign(partial, { [filter]: hook[filter] });
    if (selectHooks([partial], event, listFiles).length === 0) return { reason: filterMisses[filter], filter };
  }
  return { reason: 'there is no file to give it as {files}' };
}

function describeMatch({ hook, problem, remark }: Selection): string {
  const matched = [...filtersOf(hook), ...(hook.branch ? (['branch'] as const) : [])]
    .filter((key) => key !== 'exclude' && key !== 'except')
    .map((key) => `${key} matches ${showFilter(hook, key)}`);
  if (hook.by) matched.push(`by matches "${hook.by}"`);
  return problem ?? remark ?? (matched.join('; ') || 'it has no filter');
}

export function listTerms(hook: ConfiguredHook): string[] {
  return (['skipIn', 'if', 'after', 'waitFor', 'interactive', 'verbose'] as const)
    .filter((key) => hook[key])
    .map((key) => `${key === 'skipIn' ? 'skip' : key}: ${[hook[key]].flat().join(', ').trim()}`);
}

function showFilter(hook: ConfiguredHook, key: FilterKey | 'branch'): string {
  return listPatterns(hook, key)
    .map((pattern) => `"${pattern}"`)
    .join(', ');
}
