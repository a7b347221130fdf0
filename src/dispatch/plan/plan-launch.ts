import { statSync } from 'node:fs';
import { join } from 'node:path';
import { answerSchema } from '../../findings/answer/format.ts';
import { openSecretsAround } from '../../git/repository/project-secrets.ts';
import { workspaceAt } from '../../git/workspace.ts';
import { depthLimit, readDepth } from '../../jobs/depth.ts';
import type { Environment } from '../../providers/contracts/dispatch.ts';
import { findProvider } from '../../providers/table.ts';
import { resolveRealPath, unlessMissing } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { findProgram } from '../../system/process/find-program.ts';
import { planContainer } from '../container/plan-container.ts';
import { checkInstructions } from '../prompt/instruction-files.ts';
import { keepFromBeingCommand, resolvePrompt } from '../prompt/resolve-prompt.ts';
import type { AgentDetails } from '../run/agent-details.ts';
import type { DispatchRequest, LaunchPlan } from '../types.ts';
import { planBuildCache } from './build-cache.ts';
import { containerEnvironment, hostEnvironment, inheritEnvironment, jobEnvironment } from './environment.ts';
import { type AgentDefinition, findAgent } from './find-agent.ts';
import { loadGuardEntries } from './guard-entries.ts';
import { locateConfigDirectory, planContainedHome, planHome } from './isolated-home.ts';
import { checkOptions } from './options.ts';
import { planDeliveries } from './plan-deliveries.ts';
import { planRoots } from './roots.ts';
import { runsPath } from './run-directories.ts';

/** Decides everything about a launch and starts nothing. Whatever can be known to be wrong throws here. */
export async function planLaunch(asked: DispatchRequest): Promise<LaunchPlan> {
  checkOptions(asked);
  const { depth, parent, ...enclosing } = readNesting(asked.inherited);
  const readOnly = asked.readOnly === true || enclosing.readOnly;
  const request = { ...asked, readOnly };
  const agent = await findAgent(request.agent, request.agents, request.configRoot);
  const workspace = workspaceAt(resolveDirectory(request.directory));
  const directory = workspace.root;
  if (readOnly) checkInstructions(agent, request);
  const inherited = inheritEnvironment(request, directory);
  const configDirectory = agent.configDirectory && locateConfigDirectory(agent.configDirectory, inherited);
  // Names the job's directories. It is short because programs put Unix sockets, whose paths are limited, in TMPDIR.
  const token = hashedName(`${process.pid} ${Date.now()} ${process.hrtime.bigint()}`).slice(0, 10);
  const wrapping = planContainer(request, { agent, workspace, configDirectory, token });
  const contained = wrapping !== undefined;
  const scratch = wrapping?.scratch ?? runsPath(`${token}.tmp`);
  // A custom agent prints no events, and is no provider even under a provider's name.
  const provider = agent.readEvent && findProvider(agent.name);
  const reader = readOnly ? provider?.name : undefined;
  const hostHome = contained ? undefined : await planHome(runsPath(`${token}.home`), inherited, reader);
  const home = hostHome ?? (readOnly ? planContainedHome(join(scratch, 'home'), agent, inherited) : undefined);
  const buildCache = contained ? undefined : planBuildCache(workspace, inherited);
  const { roots, warnings } = planRoots(request, workspace, [scratch, ...(buildCache ? [buildCache.path] : [])]);
  const deliveries = planDeliveries(request, { agent, directory, scratch, contained });
  const answerFile = deliveries.find(({ option, fromAnswer }) => option === 'output' && !fromAnswer)?.written;
  const { mask } = openSecretsAround(directory);
  const resolvedPrompt = mask(resolvePrompt(request, deliveries));
  const base = hostHome
    ? hostEnvironment(inherited, { agent, home: hostHome, directory, scratch, configDirectory, buildCache })
    : { ...containerEnvironment(request, agent), ...home?.env };
  const command = agent.buildCommand({
    ...{ directory, readOnly, contained, scratch, answerFile, configDirectory },
    prompt: provider ? keepFromBeingCommand(resolvedPrompt) : resolvedPrompt,
    roots: readOnly && !agent.writesWhenReadOnly ? [] : roots,
    addGuards: provider ? await loadGuardEntries(provider) : () => '',
    inherited: base,
    ...chooseModel(request, agent),
    resume: request.resumeId,
    answerSchema: request.isReview ? answerSchema : undefined,
    bypassPermissions: !readOnly && agent.settings.bypassPermissions === true,
  });
  return {
    agent: agent.name,
    provider: provider?.name,
    program: contained ? agent.program : requireProgram(agent, inherited),
    args: [...(agent.settings.fixedArgs ?? []), ...command.args],
    input: command.input ?? '',
    files: command.files,
    eventFile: command.eventFile,
    isReview: request.isReview,
    env: { ...base, ...command.env, ...jobEnvironment({ depth, readOnly, directory, scratch }) },
    group: request.group ?? request.inherited.AGENTHOOKS_GROUP,
    container: wrapping?.container,
    warnings: [...warnings, ...(command.warnings ?? [])],
    ...{ directory, prompt: mask(request.prompt), resolvedPrompt, readOnly, depth, parent, roots, scratch },
    ...{ configDirectory, home, buildCache, deliveries, answerFile },
  };
}

/** The depth and the parent job of a dispatch from this environment. Under a read-only one, it is read-only too. */
function readNesting(env: NodeJS.ProcessEnv): { depth: number; readOnly: boolean; parent?: string } {
  const { depth, parent } = readDepth<Partial<AgentDetails>>(env);
  if (depth > depthLimit)
    throw new Error(`this dispatch would be at depth ${depth}, over the nesting limit of ${depthLimit}.`);
  const readOnly = env.AGENTHOOKS_DISPATCH === 'read-only' || parent?.details?.readOnly === true;
  return { depth, readOnly, parent: parent?.id };
}

function resolveDirectory(path: string): string {
  const stats = unlessMissing(() => statSync(path));
  if (!stats?.isDirectory()) throw new Error(`the directory ${path} ${stats ? 'is a file' : 'does not exist'}.`);
  return resolveRealPath(path);
}

function chooseModel(request: DispatchRequest, { settings }: AgentDefinition): { model?: string; lowEffort: boolean } {
  const budgetModel = request.budget && request.model === undefined ? settings.budgetModel : undefined;
  return {
    model: request.model ?? budgetModel ?? settings.model,
    lowEffort: request.budget === true && budgetModel === undefined,
  };
}

function requireProgram({ name, program }: AgentDefinition, { PATH }: Environment): string {
  const path = findProgram(program, PATH);
  if (path) return path;
  const problem = program.includes('/') ? 'is not an executable file' : 'is not on PATH';
  throw new Error(`cannot run the agent ${name}: "${program}" ${problem}. Install it, or set agents.${name}.command.`);
}
