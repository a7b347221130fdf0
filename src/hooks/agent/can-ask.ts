import { findAgentProcess } from '../../sessions/agent-process.ts';
import { readProcess } from '../../system/processes.ts';
import type { AgentCall } from './agent-call.ts';

/** False where the provider would take `ask` badly, because nobody is there to answer. */
export function canAskNow({ provider, call }: AgentCall): boolean {
  if (!provider.events[call.native]?.asksOnlyWhenAttended) return true;
  const agent = readProcess(findAgentProcess()?.pid ?? 0);
  return agent !== undefined && !provider.relay?.isHeadless?.(agent);
}
