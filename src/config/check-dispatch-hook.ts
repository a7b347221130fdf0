import { displayPath } from '../system/paths.ts';
import { dispatchActionKeys } from './agents.ts';
import type { ProviderCatalog } from './catalog.ts';
import type { Config, HookSettings, LayerName } from './config.ts';
import { mergeAgents } from './merge-agents.ts';

export function findAgentProblem(hook: HookSettings): { key: keyof HookSettings; message: string } | undefined {
  if (hook.agent === undefined) {
    const key = dispatchActionKeys.find((each) => hook[each] !== undefined);
    return key && { key, message: 'applies to "agent" only.' };
  }
  if (hook.prompt === undefined)
    return { key: 'agent', message: 'needs "prompt", which says what the agent is to do.' };
  if (hook.async === false) return { key: 'async', message: 'an agent always runs in the background.' };
  if (hook.sandbox && hook.container !== undefined)
    return { key: 'container', message: '"sandbox" and "container" exclude each other. Keep one.' };
  return undefined;
}

/** An agent may be defined in another file than the hook, so this waits until all are read. */
export function checkAgentsExist(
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
