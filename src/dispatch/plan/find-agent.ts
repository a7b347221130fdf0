import { resolve } from 'node:path';
import { type AgentSettings, type AgentTable, describesArguments } from '../../config/agents.ts';
import type { ProviderDispatch } from '../../providers/contracts/dispatch.ts';
import { findProvider, providers } from '../../providers/table.ts';
import { realHomeDirectory } from '../../system/paths.ts';
import { describeCustomAgent } from './custom-agent.ts';

/** How to dispatch one agent: a provider's way or a custom one, with the settings under `agents`. */
export interface AgentDefinition extends ProviderDispatch {
  name: string;
  settings: AgentSettings;
}

export function isBuiltInAgent(name: string): boolean {
  return findProvider(name)?.loadDispatch !== undefined;
}

/** Looks an agent up by name, and throws if it is unknown. `root` is where a relative command starts. */
export async function findAgent(name: string, agents: AgentTable, root: string): Promise<AgentDefinition> {
  const settings = agents[name] ?? {};
  const builtIn = describesArguments(settings) ? undefined : await findProvider(name)?.loadDispatch?.();
  const command = settings.command ?? builtIn?.program;
  if (command === undefined) {
    const known = new Set([...providers.map((each) => each.name).filter(isBuiltInAgent), ...Object.keys(agents)]);
    throw new Error(`unknown agent "${name}". Use one of ${[...known].join(', ')}, or define it under "agents".`);
  }
  const program = command.includes('/') ? resolve(root, command.replace(/^~(?=\/)/, realHomeDirectory)) : command;
  return { ...(builtIn ?? describeCustomAgent(name, settings)), name, settings, program };
}
