import { type BuiltinTable, findBuiltin } from './builtin.ts';
import type { ProviderCatalog } from './catalog.ts';
import { checkHook, type HookProblem } from './check-hook.ts';
import { checkOrder } from './check-order.ts';
import { actionsOf, type HookSettings, type Layer } from './config.ts';
import type { ConfigFile, ConfigLocation } from './config-files.ts';
import type { DescribedIssue } from './describe-issue.ts';
import { checkExamples } from './example-trials.ts';
import type { ExampleTable } from './examples.ts';
import { followExtends } from './follow-extends.ts';
import { stackLayers } from './merge-layers.ts';
import { type ParsedFile, parseFile } from './parse-file.ts';

export interface ParsedLayer {
  layer: Layer;
  basePaths: string[];
  examples: ExampleTable;
  /** Makes the error for issues with its hooks, each at the file and line that it is about. */
  createError(issues: readonly DescribedIssue[]): Error;
}

/**
 * A file, merged over those that it extends. Throws one error that gives the file, line, cause and likely fix of every
 * problem. `under` is the layer that it goes over.
 */
export function parseLayer(
  file: ConfigFile,
  catalog: ProviderCatalog,
  builtins: BuiltinTable,
  under?: Layer,
  location?: ConfigLocation,
): ParsedLayer {
  const { layer, files } = followExtends(file, (each) => parseFile(each, catalog, builtins), location);
  const createError: ParsedLayer['createError'] = (issues) => {
    const byAuthor = Map.groupBy(issues, (issue) => findAuthor(issue, files));
    return new Error([...byAuthor].map(([author, own]) => author?.describe(own)).join('\n'));
  };
  const examples = new Map(files.flatMap((each) => [...each.examples]));
  const issues = checkHooks(layer, builtins, under, (name, hook) =>
    checkExamples(hook, examples.get(name) ?? [], catalog),
  );
  if (issues.length > 0) throw createError(issues);
  return { layer, basePaths: files.slice(0, -1).map(({ path }) => path), examples, createError };
}

/** The last file to give the key that an issue is about, or else the last to mention its hook. */
function findAuthor({ path }: DescribedIssue, files: readonly ParsedFile[]): ParsedFile | undefined {
  const [, name = '', key = ''] = path.map(String);
  const mentions = files.filter(({ layer }) => Object.hasOwn(layer.hooks ?? {}, name));
  if (key === 'examples') return files.findLast(({ examples }) => examples.has(name));
  return (
    mentions.findLast(({ layer }) => Object.hasOwn(layer.hooks?.[name] ?? {}, key)) ?? mentions.at(-1) ?? files.at(-1)
  );
}

function checkHooks(
  layer: Layer,
  builtins: BuiltinTable,
  under: Layer | undefined,
  checkValidHook: (name: string, hook: HookSettings) => DescribedIssue[],
): DescribedIssue[] {
  const hooks = stackLayers({ repository: under, local: layer }, ['repository', 'local'], builtins);
  const issues = hooks
    .filter(({ name }) => Object.hasOwn(layer.hooks ?? {}, name))
    .flatMap(({ name, ...hook }) => {
      const isUnused = findBuiltin(builtins, name) && actionsOf(hook).length === 0 && !hook.skip;
      const problems = isUnused
        ? [{ message: `changes a built-in hook that is not in use. Add it to "use".` }]
        : checkHook(hook);
      if (problems.length === 0) return checkValidHook(name, hook);
      return problems.map(({ key, message }: HookProblem) => ({
        path: ['hooks', name, ...(key ? [key] : [])],
        message,
      }));
    });
  return [...issues, ...checkOrder(layer, new Map(hooks.map((hook) => [hook.name, hook])))];
}
