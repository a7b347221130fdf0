import type { Usage } from '../../providers/contracts/dispatch.ts';
import type { LaunchPlan } from '../types.ts';

/** What is stored with a dispatch's job. It holds no variable's value. */
export interface AgentDetails
  extends Pick<LaunchPlan, 'agent' | 'prompt' | 'resolvedPrompt' | 'directory' | 'readOnly' | 'depth' | 'warnings'> {
  group?: string;
  /** The job of the agent that dispatched this one. */
  parent?: string;
  image?: string;
  /** The paths that the caller asked for. */
  output?: string;
  resultFile?: string;
  /** The agent's own id for the conversation, which `--resume` takes. */
  sessionId?: string;
  answer?: string;
  /** The sum over the job's runs. */
  usage?: Usage;
}

export function describePlan(plan: LaunchPlan): AgentDetails {
  const { agent, prompt, resolvedPrompt, directory, readOnly, depth, warnings, group, parent, deliveries } = plan;
  return {
    ...{ agent, prompt, resolvedPrompt, directory, readOnly, depth, warnings, group, parent },
    image: plan.container?.image,
    output: deliveries.find(({ option }) => option === 'output')?.requested,
    resultFile: deliveries.find(({ option }) => option === 'result file')?.requested,
  };
}
