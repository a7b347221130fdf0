import { isDeepStrictEqual } from 'node:util';
import { builtins } from '../../builtins/table.ts';
import type { AgentTable } from '../../config/agents.ts';
import type { Layers } from '../../config/config.ts';
import { mergeAgents } from '../../config/merge-layers.ts';
import { isBuiltInAgent } from '../../dispatch/plan/find-agent.ts';
import type { Workspace } from '../../git/workspace.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import { providers } from '../../providers/table.ts';
import { describeError } from '../../system/errors.ts';

/**
 * Loads the config's `agents` table for a typed dispatch. For a name that is built in or approved, it uses the approved
 * definition, so that a clone cannot turn `dispatch codex` into its own program. Any other name is read from the file
 * as it stands.
 */
export async function loadAgents(
  name: string,
  workspace: Workspace,
): Promise<{ agents: AgentTable; warnings: string[] }> {
  const approved = loadConfigInForce(workspace);
  if (approved.notices.length === 0) return { agents: mergeAgents(approved.layers), warnings: [] };
  const isFamiliar = (layers: Layers): boolean => isBuiltInAgent(name) || name in mergeAgents(layers);
  const { readConfig } = await import('../../config/config-on-disk.ts');
  let onDisk: Layers;
  try {
    onDisk = readConfig(workspace, providers, builtins).layers;
  } catch (error) {
    if (!isFamiliar(approved.layers)) throw error;
    return { agents: mergeAgents(approved.layers), warnings: [`using the approved config: ${describeError(error)}`] };
  }
  const trusted = { ...approved.layers, user: onDisk.user };
  const agents = mergeAgents(isFamiliar(trusted) ? trusted : onDisk);
  if (isDeepStrictEqual(agents[name], mergeAgents(onDisk)[name])) return { agents, warnings: [] };
  return { agents, warnings: [`the change to agents.${name} is ignored until you run \`agenthooks install\`.`] };
}
