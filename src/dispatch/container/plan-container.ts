import { join, posix } from 'node:path';
import type { Workspace } from '../../git/workspace.ts';
import { hashedName } from '../../system/hash.ts';
import { isInside } from '../../system/paths.ts';
import { findProgram } from '../../system/process/find-program.ts';
import { containerHome } from '../plan/environment.ts';
import type { AgentDefinition } from '../plan/find-agent.ts';
import { checkHoldsNoState, listGitDirectories } from '../plan/roots.ts';
import { runsPath } from '../plan/run-directories.ts';
import type { ContainerPlan, DispatchRequest } from '../types.ts';

const runtimes = ['container', 'docker', 'podman'];

interface Subject {
  agent: AgentDefinition;
  workspace: Workspace;
  configDirectory: string | undefined;
  token: string;
}

/**
 * The container and the scratch directory; undefined for a dispatch on the host. Throws if there can be no container.
 */
export function planContainer(
  request: DispatchRequest,
  { agent, workspace, configDirectory, token }: Subject,
): { container: ContainerPlan; scratch: string } | undefined {
  if (!request.sandbox && request.container === undefined) return undefined;
  const { inherited, readOnly = false } = request;
  const runtime = findRuntime(inherited);
  const clash = Object.keys(request.env ?? {}).find((name) =>
    /^(DOCKER_(HOST|CONTEXT)|CONTAINER_(HOST|CONNECTION))$/.test(name),
  );
  if (clash)
    throw new Error(`--env cannot set ${clash} for a wrapped run, because the container runtime would read it too.`);
  const image = request.container ?? (inherited.AGENTHOOKS_SANDBOX_IMAGE || 'agenthooks-sandbox:latest');
  const project = [workspace.root, ...listGitDirectories(workspace)];
  const outermost = project.filter((path) => !project.some((other) => other !== path && isInside(other, path)));
  const mounts = outermost.map((source) => ({ source, target: source, readOnly }));
  if (configDirectory && agent.configDirectory)
    mounts.push({
      source: configDirectory,
      target: posix.join(containerHome, agent.configDirectory.name),
      readOnly: false,
    });
  for (const { source } of mounts) checkHoldsNoState(source);
  const key = hashedName(JSON.stringify([image, agent.name, mounts, runsPath()])).slice(0, 16);
  // Mounts are fixed when a container starts, so a shared one gets the directory above all its jobs' staging.
  const staging = runsPath(request.sandbox ? `${token}.tmp` : `shared-${key}`);
  mounts.push({ source: staging, target: staging, readOnly: false });
  const unmountable = mounts.find(({ source }) => source.includes(':'));
  if (unmountable) throw new Error(`a container cannot mount ${unmountable.source}, because its path holds a colon.`);
  return request.sandbox
    ? { container: { runtime, image, mounts }, scratch: staging }
    : { container: { runtime, image, mounts, sharedName: `agenthooks-shared-${key}` }, scratch: join(staging, token) };
}

function findRuntime({ AGENTHOOKS_CONTAINER_BIN: chosen, PATH }: NodeJS.ProcessEnv): string {
  const runtime = (chosen ? [chosen] : runtimes).map((name) => findProgram(name, PATH)).find(Boolean);
  if (runtime) return runtime;
  throw new Error(
    chosen
      ? `the container runtime "${chosen}", named by AGENTHOOKS_CONTAINER_BIN, was not found.`
      : `no container runtime is on PATH. Install one of ${runtimes.join(', ')}, or set AGENTHOOKS_CONTAINER_BIN.`,
  );
}
