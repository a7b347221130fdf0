import { builtins } from '../../../src/builtins/table.ts';
import { mergeLayers } from '../../../src/config/merge-layers.ts';
import { parseLayer } from '../../../src/config/parse-layer.ts';
import { providers } from '../../../src/providers/table.ts';

/** Parses one config file, from text or from an object. `base` is the parsed file that it merges over. */
export function parseConfig(config, base?) {
  const text = typeof config === 'string' ? config : JSON.stringify(config, null, 2);
  return parseLayer({ path: 'agenthooks.yaml', text, hash: '' }, providers, builtins, base).layer;
}

/** Turns hooks as a person writes them, by name, into the list that the engine gets. */
export const compileHooks = (hooks) => mergeLayers({ repository: parseConfig({ hooks }) }, builtins).hooks;
