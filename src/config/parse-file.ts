import { displayPath } from '../system/paths.ts';
import { type BuiltinTable, findBuiltin } from './builtin.ts';
import { createOptionsSchema } from './builtin-schema.ts';
import type { ProviderCatalog } from './catalog.ts';
import { actionsOf, type Layer } from './config.ts';
import type { ConfigFile } from './config-files.ts';
import { type DescribedIssue, explainIssue, flattenIssue } from './describe-issue.ts';
import { checkExamplesStandAlone, type ExampleTable, takeExamples } from './examples.ts';
import { parseYaml } from './parse-yaml.ts';
import { createConfigSchema, ignoredKeyPattern } from './schema.ts';

export interface ParsedFile {
  path: string;
  /** What this file alone says. */
  layer: Layer;
  extends: string[];
  examples: ExampleTable;
  /** Gives a line for each issue, with the file and the line that it is about. */
  describe(issues: readonly DescribedIssue[]): string;
}

/** Checks one file against the schema. Throws one error that gives the line, cause and likely fix of every problem. */
export function parseFile(file: ConfigFile, catalog: ProviderCatalog, builtins: BuiltinTable): ParsedFile {
  const shown = displayPath(file.path);
  const yaml = parseYaml(file.text);
  if (yaml.problems.length > 0)
    throw new Error(yaml.problems.map(({ line, message }) => `${shown}:${line}: ${message}`).join('\n'));
  const describe: ParsedFile['describe'] = (issues) =>
    issues
      .map(({ path, message }) => ({
        line: yaml.lineOf(path),
        message: [path.filter((step) => typeof step === 'string').join('.'), message].filter(Boolean).join(': '),
      }))
      .sort((a, b) => a.line - b.line)
      .map(({ line, message }) => `${shown}:${line}: ${message}`)
      .join('\n');
  const result = createConfigSchema(catalog, builtins).safeParse(withoutIgnoredKeys(yaml.value), {
    error: explainIssue,
  });
  const issues = result.success
    ? parseOptions(result.data, builtins)
    : result.error.issues.flatMap((issue) => flattenIssue(issue));
  if (!result.success || issues.length > 0) throw new Error(describe(issues));
  const { extends: names = [], ...layer } = result.data;
  const examples = takeExamples(layer, file.path, yaml);
  const entangled = checkExamplesStandAlone(file.text, yaml, examples);
  if (entangled.length > 0) throw new Error(describe(entangled));
  return { path: file.path, layer, extends: names, examples, describe };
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
