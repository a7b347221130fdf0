import type { Environment } from '../../providers/contracts/dispatch.ts';
import { wrapArguments } from '../container/commands.ts';
import type { LaunchPlan } from '../types.ts';

export interface LaunchCommand {
  program: string;
  args: string[];
  /** What the agent sees. A container runtime gets it on top of our own environment. */
  env: Environment;
}

/** The process to start, once the job has an id. */
export function resolveLaunchCommand(plan: LaunchPlan, jobId: string): LaunchCommand {
  const { program, args, container } = plan;
  const env = { ...plan.env, AGENTHOOKS_JOB_ID: jobId, AGENTHOOKS_GROUP: plan.group ?? jobId };
  if (!container) return { program, args, env };
  const wrapper = wrapArguments(container, jobId, plan.directory, Object.keys(env));
  return { program: container.runtime, args: [...wrapper, program, ...args], env };
}
