import { displayPath } from '../system/paths.ts';
import { type BuiltinTable, findBuiltin } from './builtin.ts';
import { createOptionsSchema } from './builtin-schema.ts';
import type { ProviderCatalog } from './catalog.ts';
import { checkHook, type HookProblem } from './check-hook.ts';
import { checkOrder } from './check-order.ts';
import { actionsOf, type Layer } from './config.ts';
import type { ConfigFile } from './config-files.ts';
import { type DescribedIssue, explainIssue, flattenIssue } from './describe-issue.ts';
import { stackLayers } from './merge-layers.ts';
import { type Problem, parseYaml } from './parse-yaml.ts';
import { createConfigSchema, ignoredKeyPattern } from './schema.ts';

/** Throws one error that gives the file, line, cause and likely fix of every problem. `base` is what it merges over. */
export function parseLayer(file: ConfigFile, catalog: ProviderCatalog, builtins: BuiltinTable, base?: Layer): Layer {
  const fail = (problems: Problem[]): Error =>
    new Error(problems.map(({ line, message }) => `${displayPath(file.path)}:${line}: ${message}`).join('\n'));
  const yaml = parseYaml(file.text);
  if (yaml.problems.length > 0) throw fail(yaml.problems);
  const result = createConfigSchema(catalog, builtins).safeParse(withoutIgnoredKeys(yaml.value), {
    error: explainIssue,
  });
  const issues = result.success
    ? [...parseOptions(result.data, builtins), ...checkHooks(result.data, builtins, base)]
    : result.error.issues.flatMap((issue) => flattenIssue(issue));
  if (result.success && issues.length === 0) return result.data;
  const problems = issues.map(({ path, message }) => ({
    line: yaml.lineOf(path),
    message: [path.filter((step) => typeof step === 'string').join('.'), message].filter(Boolean).join(': '),
  }));
  throw fail(problems.sort((a, b) => a.line - b.line));
}

function checkHooks(layer: Layer, builtins: BuiltinTable, base: Layer | undefined): DescribedIssue[] {
  const hooks = stackLayers({ repository: base, local: layer }, ['repository', 'local'], builtins);
  const issues = hooks
    .filter(({ name }) => Object.hasOwn(layer.hooks ?? {}, name))
    .flatMap(({ name, ...hook }) => {
      const isUnused = findBuiltin(builtins, name) && actionsOf(hook).length === 0 && !hook.skip;
      const problems = isUnused
        ? [{ message: `changes a built-in hook that is not in use. Add it to "use".` }]
        : checkHook(hook);
      return problems.map(({ key, message }: HookProblem) => ({
        path: ['hooks', name, ...(key ? [key] : [])],
        message,
      }));
    });
  return [...issues, ...checkOrder(layer, new Map(hooks.map((hook) => [hook.name, hook])))];
}

/** Replaces each `with` by its parsed form. Its keys depend on the hook's name, which the one schema cannot say. */
function parseOptions(layer: Layer, builtins: BuiltinTable): DescribedIssue[] {
  return Object.entries(layer.hooks ?? {}).flatMap(([name, hook]) => {
    if (!hook.with) return [];
    const path = ['hooks', name, 'with'];
    const builtin = actionsOf(hook).length === 0 ? findBuiltin(builtins, name) : undefined;
    if (!builtin || Object.keys(builtin.options).length === 0)
      return [{ path, message: builtin ? `${name} has no options.` : 'applies to built-in hooks only.' }];
    const result = createOptionsSchema(builtin).safeParse(hook.with, { error: explainIssue });
    if (result.success) hook.with = result.data;
    const issues = result.error?.issues.flatMap((issue) => flattenIssue(issue)) ?? [];
    return issues.map((issue) => ({ ...issue, path: [...path, ...issue.path] }));
  });
}

function withoutIgnoredKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => !ignoredKeyPattern.test(key)));
}
