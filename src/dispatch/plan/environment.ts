import { dirname, join } from 'node:path';
import type { Environment } from '../../providers/contracts/dispatch.ts';
import { listUnboundVariables } from '../../sessions/identity/unbound-environment.ts';
import { statePath } from '../../system/paths.ts';
import type { BuildCache, DispatchRequest, HomePlan, LaunchPlan } from '../types.ts';
import type { AgentDefinition } from './find-agent.ts';

export const containerHome = '/home/agent';

/** The caller's variables without those that tie it to a session or a repository, then what it asked for. */
export function inheritEnvironment(request: DispatchRequest, directory: string): Environment {
  const kept = listUnboundVariables(request.inherited, directory);
  return { ...pick(request.inherited, [...kept, ...(request.envForward ?? [])]), ...request.env };
}

interface HostPlaces {
  agent: AgentDefinition;
  home: HomePlan;
  directory: string;
  scratch: string;
  configDirectory: string | undefined;
  buildCache: BuildCache | undefined;
}

export function hostEnvironment(inherited: Environment, places: HostPlaces): Environment {
  const { agent, home, directory, scratch, configDirectory, buildCache } = places;
  const variable = agent.configDirectory?.variable;
  const isUsedWhole = !home.rebuilt.some(({ provider }) => provider === agent.name);
  return {
    ...inherited,
    // Point these at the real home, since what they hold must outlive the job's.
    CARGO_HOME: inherited.CARGO_HOME || join(home.real, '.cargo'),
    RUSTUP_HOME: inherited.RUSTUP_HOME || join(home.real, '.rustup'),
    ...(variable && configDirectory && isUsedWhole && { [variable]: configDirectory }),
    ...home.env,
    ...(buildCache && { CARGO_TARGET_DIR: buildCache.path }),
    PWD: directory,
    HOME: home.path,
    AGENTHOOKS_REAL_HOME: home.real,
    AGENTHOOKS_HOME: statePath(),
    AGENTHOOKS_AGENT_LOG: join(scratch, 'agent.log'),
  };
}

export function containerEnvironment(request: DispatchRequest, { apiKeyVariables }: AgentDefinition): Environment {
  return { ...pick(request.inherited, [...apiKeyVariables, ...(request.envForward ?? [])]), ...request.env };
}

/** The variables that we set, on the host and in a container alike. The job's id and group join them at launch. */
export function jobEnvironment(plan: Pick<LaunchPlan, 'depth' | 'readOnly' | 'directory' | 'scratch'>): Environment {
  const { depth, readOnly, directory, scratch } = plan;
  return {
    TMPDIR: scratch,
    // Keeps git from finding a repository above the directory. It must be absolute, or git ignores it.
    GIT_CEILING_DIRECTORIES: dirname(directory),
    AGENTHOOKS_DEPTH: String(depth),
    AGENTHOOKS_DISPATCH: readOnly ? 'read-only' : 'read-write',
  };
}

function pick(env: NodeJS.ProcessEnv, names: readonly string[]): Environment {
  return Object.fromEntries(names.flatMap((name) => (typeof env[name] === 'string' ? [[name, env[name]]] : [])));
}
