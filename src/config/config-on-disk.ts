import { debug } from '../system/debug.ts';
import { hashWithBases } from './base-files.ts';
import type { BuiltinTable } from './builtin.ts';
import type { ProviderCatalog } from './catalog.ts';
import { type Config, type LayerName, type Layers, layerNames } from './config.ts';
import { type ConfigFile, type ConfigLocation, configDirectories, readConfigFile } from './config-files.ts';
import { mergeAgents, mergeLayers } from './merge-layers.ts';
import { type ParsedLayer, parseLayer } from './parse-layer.ts';

export interface ConfigOnDisk extends Config {
  /** `fullHash` also covers what a file extends. */
  sources: Partial<Record<LayerName, ConfigFile & ParsedLayer & { fullHash: string }>>;
  /** Where the files that `extends` names are. */
  basePaths: string[];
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
    const under = name === 'local' ? layers.repository : undefined;
    const parsed = parseLayer(file, catalog, builtins, under, name === 'user' ? undefined : location);
    layers[name] = parsed.layer;
    sources[name] = { ...file, ...parsed, fullHash: hashWithBases(file, parsed.layer.bases) };
  }
  const config = mergeLayers(layers, builtins);
  checkAgentsExist(config, catalog, sources);
  return { ...config, sources, basePaths: Object.values(sources).flatMap(({ basePaths }) => basePaths) };
}

/**
 * Throws if a hook dispatches an unknown agent. It needs all layers, since another file than the hook's may define it.
 */
function checkAgentsExist({ hooks, layers }: Config, catalog: ProviderCatalog, sources: ConfigOnDisk['sources']): void {
  const builtIn = catalog.filter(({ loadDispatch }) => loadDispatch).map(({ name }) => name);
  for (const { name, agent, layer } of hooks) {
    const known = [...new Set([...builtIn, ...Object.keys(mergeAgents(layers, layer))])];
    if (agent === undefined || known.includes(agent)) continue;
    const message = `unknown agent "${agent}". Use one of ${known.join(', ')}, or define it under "agents".`;
    throw sources[layer]?.createError([{ path: ['hooks', name, 'agent'], message }]);
  }
}
