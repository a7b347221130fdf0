// A dispatched agent gets a home of its own, made of links to what the real one holds, without the person's instruction
// files. It is no security boundary.
import { join, resolve } from 'node:path';
import type { ConfigDirectory, Environment } from '../../providers/contracts/dispatch.ts';
import { providers } from '../../providers/table.ts';
import { realHomeDirectory } from '../../system/paths.ts';
import type { HomePlan } from '../types.ts';
import { containerHome } from './environment.ts';
import type { AgentDefinition } from './find-agent.ts';

export function locateConfigDirectory(
  { name, variable, variableNamesHome }: ConfigDirectory,
  env: Environment,
): string {
  const value = variable && env[variable];
  return value && !variableNamesHome ? resolve(value) : resolve(value || realHomeDirectory(), name);
}

/**
 * Plans the home of a dispatch on the host. Every provider's directory is isolated, since any agent may start any
 * other. `reader` is the provider of a read-only dispatch.
 */
export async function planHome(path: string, env: Environment, reader: string | undefined): Promise<HomePlan> {
  const home: HomePlan = { path, real: realHomeDirectory(), rebuilt: [], env: {} };
  for (const provider of providers) {
    const config = (await provider.loadDispatch?.())?.configDirectory;
    const isReadOnly = provider.name === reader && config?.readOnlyIsolation !== undefined;
    if (!config || !(isReadOnly || config.isolation)) continue;
    const source = locateConfigDirectory(config, env);
    home.rebuilt.push({ provider: provider.name, source, path: join(path, config.name), isReadOnly });
    const moved = config.variable && env[config.variable];
    if (moved) Object.assign(home.env, pointAt(config, path), config.keepLogin?.(moved, env));
  }
  return home;
}

/**
 * Plans the copy of the config directory at which a read-only dispatch in a container is pointed. The copy is in its
 * scratch directory. The container also gets the real directory, whole.
 */
export function planContainedHome(
  path: string,
  { name, configDirectory }: AgentDefinition,
  env: Environment,
): HomePlan | undefined {
  if (!configDirectory?.readOnlyIsolation) return undefined;
  const source = locateConfigDirectory(configDirectory, env);
  const rebuilt = [{ provider: name, source, path: join(path, configDirectory.name), isReadOnly: true }];
  return { path, real: containerHome, isContained: true, rebuilt, env: pointAt(configDirectory, path) };
}

function pointAt({ name, variable, variableNamesHome }: ConfigDirectory, home: string): Environment {
  return variable ? { [variable]: variableNamesHome ? home : join(home, name) } : {};
}
