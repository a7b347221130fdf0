import { type AgentTable, dispatchActionKeys } from './agents.ts';
import {
  actionKeys,
  actionsOf,
  type Config,
  type ConfiguredHook,
  type HookSettings,
  type LayerName,
  type Layers,
} from './config.ts';

export function mergeLayers(layers: Layers): Config {
  const candidates = [
    ...mergeRepositoryHooks(layers),
    ...Object.entries(layers.user?.hooks ?? {}).map(([name, settings]) => ({ ...settings, name, layer: 'user' })),
  ];
  // Drop skipped hooks, and incomplete ones: the local file may change a hook that this branch does not have.
  const hooks = candidates.filter((hook) => hook.on && actionsOf(hook).length > 0 && !hook.skip) as ConfiguredHook[];
  return { hooks, layers };
}

/** Merges the local file's keys over a hook. A new action replaces the old one, with the keys that only it took. */
export function overrideHook(base: HookSettings | undefined, override: HookSettings): HookSettings {
  const merged: HookSettings = { ...base };
  if (actionsOf(override).length > 0) for (const key of [...actionKeys, 'output'] as const) delete merged[key];
  if (actionsOf(override).some((key) => key !== 'agent')) for (const key of dispatchActionKeys) delete merged[key];
  return { ...merged, ...override, ...(base?.env && override.env && { env: { ...base.env, ...override.env } }) };
}

function mergeRepositoryHooks({ repository, local }: Layers): Iterable<HookSettings> {
  const hooks = new Map<string, Partial<ConfiguredHook>>();
  for (const [name, settings] of Object.entries(repository?.hooks ?? {})) {
    hooks.set(name, { ...settings, name, layer: 'repository' });
  }
  for (const [name, settings] of Object.entries(local?.hooks ?? {})) {
    hooks.set(name, { ...overrideHook(hooks.get(name), settings), name, layer: 'local' });
  }
  return hooks.values();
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
