// From the results of an event's hooks to the one verdict that its provider can take.
import type { Verdict } from '../../../protocol/verdict.ts';
import { findAgentProcess } from '../../../sessions/identity/agent-process.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { readProcess } from '../../../system/process/processes.ts';
import type { HookResult } from '../../run/context.ts';
import { joinTexts, mergeVerdicts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { holdForLater } from '../turn/held-context.ts';
import { degradeVerdict } from './degrade.ts';
import { resultToVerdict } from './result-verdict.ts';

/** The verdict that the hooks ask for. */
export function mergeResults({ call, event }: Exchange, results: readonly HookResult[]): Verdict {
  const verdict = mergeVerdicts(results.map((result) => resultToVerdict(result, event.event, call.continued)));
  const notes = results
    .filter(({ skipped }) => skipped === 'after')
    .map(({ hook, cause }) => `${ownTextPrefix} ${hook.name} was ${cause}.`);
  // They go to whoever hears of the failure.
  const key = verdict.decision === 'deny' ? 'reason' : 'message';
  return notes.length > 0 ? { ...verdict, [key]: joinTexts([verdict[key], ...notes], '\n') } : verdict;
}

/** The verdict that the provider honours on this event. Context that it takes only on a later one is held back. */
export function fitVerdict(
  exchange: Exchange,
  results: HookResult[],
  wanted = mergeResults(exchange, results),
): Verdict {
  const { provider, call } = exchange;
  const canAsk = wanted.decision !== 'ask' || canAskNow(exchange);
  const { verdict, notices } = degradeVerdict(wanted, provider, call.native, canAsk);
  exchange.notices.push(...notices);
  if (!provider.events[call.native]?.defersContext) return verdict;
  return holdForLater(exchange, verdict, wanted.decision === 'deny' && verdict.decision !== 'deny', results);
}

/** False where the provider would take `ask` badly, because nobody is there to answer. */
function canAskNow({ provider, call }: Exchange): boolean {
  if (!provider.events[call.native]?.asksOnlyWhenAttended) return true;
  const agent = readProcess(findAgentProcess()?.pid ?? 0);
  return agent !== undefined && !provider.relay?.isHeadless?.(agent);
}
