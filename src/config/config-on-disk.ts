import { debug } from '../system/debug.ts';
import { displayPath } from '../system/paths.ts';
import type { BuiltinTable } from './builtin.ts';
import type { ProviderCatalog } from './catalog.ts';
import { type Config, type Layer, type LayerName, type Layers, layerNames } from './config.ts';
import { type ConfigFile, type ConfigLocation, configDirectories, readConfigFile } from './config-files.ts';
import { mergeAgents, mergeLayers } from './merge-layers.ts';
import { parseLayer } from './parse-layer.ts';

export interface ConfigOnDisk extends Config {
  sources: Partial<Record<LayerName, ConfigFile & { layer: Layer }>>;
}

/** The files as they stand, approved or not. Without a location, the user's file alone. */
export function readConfig(
  location: ConfigLocation | undefined,
  catalog: ProviderCatalog,
  builtins: BuiltinTable,
): ConfigOnDisk {
  const layers: Layers = {};
  const sources: ConfigOnDisk['sources'] = {};
  for (const name of layerNames) {
    const file = configDirectories(name, location)
      .values()
      .map((directory) => readConfigFile(name, directory))
      .find(Boolean);
    if (!file) continue;
    debug(`config ${name}: ${file.path}, as it stands`);
    const layer = parseLayer(file, catalog, builtins, name === 'local' ? layers.repository : undefined);
    layers[name] = layer;
    sources[name] = { ...file, layer };
  }
  const config = mergeLayers(layers, builtins);
  checkAgentsExist(config, catalog, sources);
  return { ...config, sources };
}

/**
 * Throws if a hook dispatches an unknown agent. It needs all layers, since another file than the hook's may define it.
 */
function checkAgentsExist(
  { hooks, layers }: Config,
  catalog: ProviderCatalog,
  sources: Partial<Record<LayerName, { path: string }>>,
): void {
  const builtIn = catalog.filter(({ loadDispatch }) => loadDispatch).map(({ name }) => name);
  for (const { name, agent, layer } of hooks) {
    const known = [...new Set([...builtIn, ...Object.keys(mergeAgents(layers, layer))])];
    if (agent === undefined || known.includes(agent)) continue;
    throw new Error(
      `${displayPath(sources[layer]?.path ?? '')}: hooks.${name}.agent: unknown agent "${agent}". Use one of ${known.join(', ')}, or define it under "agents".`,
    );
  }
}
