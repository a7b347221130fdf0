import { displayPath } from '../system/paths.ts';
import type { ProviderCatalog } from './catalog.ts';
import { checkHook } from './check-hook.ts';
import type { Layer } from './config.ts';
import type { ConfigFile } from './config-files.ts';
import { type DescribedIssue, explainIssue, flattenIssue } from './describe-issue.ts';
import { overrideHook } from './merge-layers.ts';
import { type Problem, parseYaml } from './parse-yaml.ts';
import { createConfigSchema, ignoredKeyPattern } from './schema.ts';

/** Throws one error that gives the file, line, cause and likely fix of every problem. `base` is what it merges over. */
export function parseLayer(file: ConfigFile, catalog: ProviderCatalog, base?: Layer): Layer {
  const fail = (problems: Problem[]): Error =>
    new Error(problems.map(({ line, message }) => `${displayPath(file.path)}:${line}: ${message}`).join('\n'));
  const yaml = parseYaml(file.text);
  if (yaml.problems.length > 0) throw fail(yaml.problems);
  const result = createConfigSchema(catalog).safeParse(withoutIgnoredKeys(yaml.value), { error: explainIssue });
  const issues = result.success
    ? checkHooks(result.data, base)
    : result.error.issues.flatMap((issue) => flattenIssue(issue));
  if (result.success && issues.length === 0) return result.data;
  const problems = issues.map(({ path, message }) => ({
    line: yaml.lineOf(path),
    message: [path.filter((step) => typeof step === 'string').join('.'), message].filter(Boolean).join(': '),
  }));
  throw fail(problems.sort((a, b) => a.line - b.line));
}

function checkHooks(layer: Layer, base: Layer | undefined): DescribedIssue[] {
  return Object.entries(layer.hooks ?? {}).flatMap(([name, settings]) =>
    checkHook(overrideHook(base?.hooks?.[name], settings)).map(({ key, message }) => ({
      path: ['hooks', name, ...(key ? [key] : [])],
      message,
    })),
  );
}

function withoutIgnoredKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => !ignoredKeyPattern.test(key)));
}
