// Starts the job of a typed `dispatch`, and runs it in its worker. A hook's `agent` action has a job of its own.
import type { Handoff } from '../../detach/handoff.ts';
import type { Job } from '../../jobs/job.ts';
import { runJob } from '../../jobs/run-job.ts';
import { startJob } from '../../jobs/start-job.ts';
import { flattenText } from '../../system/text.ts';
import type { LaunchPlan } from '../types.ts';
import { describePlan } from './agent-details.ts';
import { runAgent } from './run-agent.ts';

export function startDispatchJob(session: string, plan: LaunchPlan): Job {
  const label = `${plan.agent}: ${flattenText(plan.prompt)}`;
  const request = { kind: 'agent', label, session, cwd: plan.directory, details: describePlan(plan) } as const;
  return startJob(request, { kind: 'dispatch', input: plan });
}

export async function runDispatchJob({ payload }: Handoff): Promise<void> {
  await runJob<LaunchPlan>(payload, runAgent);
}
