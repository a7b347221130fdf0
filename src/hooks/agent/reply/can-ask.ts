import { findAgentProcess } from '../../../sessions/identity/agent-process.ts';
import { readProcess } from '../../../system/process/processes.ts';
import type { Exchange } from '../decode/exchange.ts';

/** False where the provider would take `ask` badly, because nobody is there to answer. */
export function canAskNow({ provider, call }: Exchange): boolean {
  if (!provider.events[call.native]?.asksOnlyWhenAttended) return true;
  const exchange = readProcess(findAgentProcess()?.pid ?? 0);
  return exchange !== undefined && !provider.relay?.isHeadless?.(exchange);
}
