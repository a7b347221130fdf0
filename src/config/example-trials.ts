// What a hook's examples stand for: the events on which each is tried, and as what.
import { matchesWildcard } from '../system/text.ts';
import type { ProviderCatalog } from './catalog.ts';
import type { HookSettings } from './config.ts';
import type { DescribedIssue } from './describe-issue.ts';
import type { Example, ExampleForm } from './examples.ts';
import { findPlaceholders } from './placeholders.ts';

/** One way to put an example to a hook. The form `path` is a changed file, as in a commit. */
export interface Trial {
  event: string;
  form: ExampleForm;
  /** The native name of the tool, where the hook asks for one. */
  tool?: string;
}

const changedFileEvents = ['pre-commit', 'pre-merge-commit', 'pre-push', 'post-edit'];
const toolClassOf = { command: 'shell', read: 'read', edit: 'edit' } as const;
type ToolForm = keyof typeof toolClassOf;

export function checkExamples(
  hook: HookSettings,
  examples: readonly Example[],
  catalog: ProviderCatalog,
): DescribedIssue[] {
  const [first] = examples;
  if (!first || hook.skip) return [];
  const obstacle = findObstacle(hook, catalog);
  if (obstacle) return [{ path: first.path.slice(0, 3), message: obstacle }];
  const forms = new Set(listTrials(hook, catalog).map(({ form }) => form));
  return examples
    .filter((example) => chooseTrials(hook, example, catalog).length === 0)
    .map(({ path, form }) => ({ path, message: `this hook judges no ${form}. Expected ${[...forms].join(' or ')}.` }));
}

/** The trials of one example. It holds only if it holds in each. */
export function chooseTrials(hook: HookSettings, { form, text }: Example, catalog: ProviderCatalog): Trial[] {
  const trials = findObstacle(hook, catalog) ? [] : listTrials(hook, catalog);
  const isPath = (trial: Trial): boolean => trial.form !== 'command' && trial.form !== 'prompt';
  if (form) return trials.filter((trial) => (form === 'path' ? isPath(trial) : trial.form === form));
  if (!trials.some(isPath) || !trials.some((trial) => trial.form === 'command')) return trials;
  const looksLikePath = !/\s/.test(text) && ((hasFileFilter(hook) && !hook.guard) || /[./]/.test(text));
  return trials.filter((trial) => (looksLikePath ? trial.form !== 'command' : !isPath(trial)));
}

/** Why a hook can have no examples, if that is so. */
function findObstacle(hook: HookSettings, catalog: ProviderCatalog): string | undefined {
  if (hook.agent !== undefined || hook.async) return 'a background hook stops nothing, so it takes no examples.';
  if (hook.context !== undefined) return '"context" stops nothing, so it takes no examples.';
  if (hook.fix || hook.builtinTool || hook.interactive)
    return 'a fixer, a built-in tool or an interactive hook takes no examples. Try it with `agenthooks run`.';
  if (listTrials(hook, catalog).length > 0) return undefined;
  return `this hook judges no command, path or prompt. Examples need pre-shell, pre-read, pre-edit, pre-tool or prompt, or a hook that judges each file on ${changedFileEvents.join(', ')}.`;
}

function listTrials(hook: HookSettings, catalog: ProviderCatalog): Trial[] {
  const trials = (hook.on ?? []).flatMap((name) => listTrialsOn(name, hook, catalog));
  return [...new Map(trials.map((trial) => [JSON.stringify(trial), trial])).values()];
}

function listTrialsOn(name: string, hook: HookSettings, catalog: ProviderCatalog): Trial[] {
  const [provider, native = ''] = name.split(':');
  const common = catalog.find((each) => each.name === provider)?.events[native]?.event ?? name;
  const needsCall = (hook.tool ?? hook.command ?? hook.guard) !== undefined;
  if (common === 'prompt') return needsCall || hasFileFilter(hook) ? [] : [{ event: name, form: 'prompt' }];
  if (changedFileEvents.includes(name))
    return !needsCall && !hook.match && judgesEachFile(hook) ? [{ event: name, form: 'path' }] : [];
  const isAnyTool = common === 'pre-tool' || common === 'permission';
  const seesBehindCommands = (hook.deny ?? hook.ask) !== undefined && hook.files !== undefined;
  const fits: Record<ToolForm, boolean> = {
    command: seesBehindCommands
      ? isAnyTool || name === 'pre-read' || name === 'pre-edit'
      : (isAnyTool || name === 'pre-shell') && (hook.guard !== undefined || !hasFileFilter(hook)),
    read: (isAnyTool || name === 'pre-read') && !hook.command,
    edit: (isAnyTool || name === 'pre-edit') && !hook.command,
  };
  return (['command', 'read', 'edit'] as const).flatMap((form) => {
    const tool = fits[form] ? nameTool(hook, form, catalog) : undefined;
    return tool === undefined ? [] : { event: isAnyTool ? name : 'pre-tool', form, tool };
  });
}

/** A tool of this kind that the hook's `tool` lets through: its class, or else a native name. */
function nameTool({ tool: selectors }: HookSettings, form: ToolForm, catalog: ProviderCatalog): string | undefined {
  const toolClass = toolClassOf[form];
  if (!selectors || selectors.includes(toolClass)) return toolClass;
  return catalog
    .flatMap(({ tools }) => tools?.[toolClass] ?? [])
    .find((name) => selectors.some((selector) => matchesWildcard(selector, name)));
}

function hasFileFilter({ files, exclude, types, dir }: HookSettings): boolean {
  return (files ?? exclude ?? types ?? dir) !== undefined;
}

function judgesEachFile(hook: HookSettings): boolean {
  if (hook.run !== undefined) return findPlaceholders(hook.run).some(({ name }) => name === 'files');
  return (hook.check ?? hook.module) !== undefined || hasFileFilter(hook);
}
