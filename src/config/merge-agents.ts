import type { AgentTable } from './agents.ts';
import type { LayerName, Layers } from './config.ts';

/** Key by key, the local file over the repository's over the user's. A user's hook sees only the user's agents. */
export function mergeAgents(layers: Layers, askingLayer?: LayerName): AgentTable {
  const sources = askingLayer === 'user' ? [layers.user] : [layers.user, layers.repository, layers.local];
  const agents: AgentTable = Object.create(null);
  for (const [name, settings] of sources.flatMap((layer) => Object.entries(layer?.agents ?? {}))) {
    agents[name] = { ...agents[name], ...settings };
  }
  return agents;
}
