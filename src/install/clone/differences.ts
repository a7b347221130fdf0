// Tells how a config differs from the one in force, for the person who approves it.

import { isDeepStrictEqual } from 'node:util';
import { builtins } from '../../builtins/table.ts';
import { dispatchActionKeys } from '../../config/agents.ts';
import { findBuiltin } from '../../config/builtin.ts';
import {
  actionsOf,
  type Config,
  type ConfiguredHook,
  filtersOf,
  hookKey,
  type Layers,
  layerNames,
  listPatterns,
} from '../../config/config.ts';
import { listTerms } from '../../hooks/match/explain-hooks.ts';

export interface HookDifference {
  name: string;
  change: 'new' | 'changed' | 'removed';
  /** Such as `on pre-commit, run: prettier --write {files}`. */
  summary: string;
}

export function listDifferences(before: Config, after: Config): HookDifference[] {
  return [...listHookDifferences(before.hooks, after.hooks), ...listAgentDifferences(before.layers, after.layers)];
}

function listHookDifferences(before: readonly ConfiguredHook[], after: readonly ConfiguredHook[]): HookDifference[] {
  const earlier = new Map(before.map((hook) => [hookKey(hook), hook]));
  const kept = new Set(after.map(hookKey));
  const differing = after.filter((hook) => JSON.stringify(hook) !== JSON.stringify(earlier.get(hookKey(hook))));
  return [
    ...differing.map((hook): HookDifference => describe(hook, earlier.has(hookKey(hook)) ? 'changed' : 'new')),
    ...before.filter((hook) => !kept.has(hookKey(hook))).map((hook) => describe(hook, 'removed')),
  ];
}

function listAgentDifferences(before: Layers, after: Layers): HookDifference[] {
  return layerNames.flatMap((layer) => {
    const [earlier = {}, later = {}] = [before[layer]?.agents, after[layer]?.agents];
    return Object.entries({ ...earlier, ...later }).flatMap(([name, settings]): HookDifference[] => {
      if (JSON.stringify(earlier[name]) === JSON.stringify(later[name])) return [];
      const change = !earlier[name] ? 'new' : later[name] ? 'changed' : 'removed';
      return [{ name: `agents.${name}`, change, summary: listSettings(Object.entries(settings)).join('; ') }];
    });
  });
}

function listSettings(entries: [string, unknown][]): string[] {
  return entries.filter(([, value]) => value !== undefined).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
}

/**
 * Sums a hook up in one line. A built-in hook's own command and files are left out, since they are not the config's to
 * approve. Variables are named without their values, which may be secrets.
 */
function describe(hook: ConfiguredHook, change: HookDifference['change']): HookDifference {
  const builtin = findBuiltin(builtins, hook.name);
  const own = builtin && actionsOf(hook).every((key) => hook[key] === builtin.settings[key]) ? builtin : undefined;
  const filters = filtersOf(hook)
    .filter((key) => !own || !isDeepStrictEqual(listPatterns(hook, key), listPatterns(own.settings, key)))
    .map((key) => `${key}: ${listPatterns(hook, key).join(', ')}`);
  if (hook.branch) filters.push(`branch: ${hook.branch.patterns.join(', ')}`);
  if (hook.by) filters.push(`by: ${hook.by}`);
  const actions = own ? [`built in: ${own.summary}`] : actionsOf(hook).map((key) => `${key}: ${hook[key]?.trim()}`);
  const options = listSettings([...dispatchActionKeys, 'with' as const].map((key) => [key, hook[key]]));
  const variables = hook.env ? [`with ${Object.keys(hook.env).join(', ')} set`] : [];
  return {
    name: hook.name,
    change,
    summary: [`on ${hook.on.join(', ')}`, ...filters, ...listTerms(hook), ...variables, ...actions, ...options].join(
      '; ',
    ),
  };
}
