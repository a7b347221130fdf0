import { type AgentTable, dispatchActionKeys } from './agents.ts';
import { type BuiltinTable, findBuiltin } from './builtin.ts';
import {
  actionKeys,
  actionsOf,
  type Config,
  type ConfiguredHook,
  type HookSettings,
  type LayerName,
  type Layers,
} from './config.ts';
import { addPredecessors } from './order.ts';
import { reviewKeys } from './reviews.ts';

type NamedHook = HookSettings & Pick<ConfiguredHook, 'name' | 'layer'>;

export function mergeLayers(layers: Layers, builtins: BuiltinTable): Config {
  const candidates = [
    ...addPredecessors(stackLayers(layers, ['repository', 'local'], builtins)),
    ...addPredecessors(stackLayers(layers, ['user'], builtins)),
  ];
  // Drop skipped hooks, and incomplete ones: the local file may change a hook that this branch does not have.
  const hooks = candidates.filter((hook) => hook.on && actionsOf(hook).length > 0 && !hook.skip) as ConfiguredHook[];
  return { hooks, layers };
}

/** Merges a higher layer's keys over a hook. A new action replaces the old one, with the keys that only it took. */
export function overrideHook(base: HookSettings | undefined, override: HookSettings): HookSettings {
  const merged: HookSettings = { ...base };
  if (actionsOf(override).length > 0)
    for (const key of [...actionKeys, 'output', 'builtinTool'] as const) delete merged[key];
  if (actionsOf(override).some((key) => key !== 'agent'))
    for (const key of [...dispatchActionKeys, ...reviewKeys]) delete merged[key];
  if (override.skip !== undefined) delete merged.skipIn;
  return {
    ...merged,
    ...override,
    ...(base?.env && override.env && { env: { ...base.env, ...override.env } }),
    ...(base?.with && override.with && { with: { ...base.with, ...override.with } }),
  };
}

/** The hooks of some files, each merged over the one before, and all over the built-in hooks that any of them uses. */
export function stackLayers(layers: Layers, names: readonly LayerName[], builtins: BuiltinTable): NamedHook[] {
  const hooks = new Map<string, NamedHook>();
  for (const layer of names) {
    for (const name of Object.keys(layers[layer]?.use ?? {})) {
      const builtin = findBuiltin(builtins, name);
      if (builtin && !hooks.has(name)) hooks.set(name, { ...builtin.settings, name, layer });
    }
  }
  for (const layer of names) {
    for (const [name, settings] of Object.entries(layers[layer]?.hooks ?? {}))
      hooks.set(name, { ...overrideHook(hooks.get(name), settings), name, layer });
  }
  return [...hooks.values()];
}

/**
 * Merges `agents` key by key: the local file over the repository's over the user's. A user's hook sees only the user's.
 */
export function mergeAgents(layers: Layers, askingLayer?: LayerName): AgentTable {
  const sources = askingLayer === 'user' ? [layers.user] : [layers.user, layers.repository, layers.local];
  const agents: AgentTable = Object.create(null);
  for (const [name, settings] of sources.flatMap((layer) => Object.entries(layer?.agents ?? {}))) {
    agents[name] = { ...agents[name], ...settings };
  }
  return agents;
}
