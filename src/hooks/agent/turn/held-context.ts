// Where a provider takes no text for the model on an event, that text waits for the next event that does.
import { hookKey } from '../../../config/config.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { findAgentProcess } from '../../../sessions/identity/agent-process.ts';
import { hasHeldFailure, holdContext, takeHeldContext } from '../../../sessions/turn/held-context.ts';
import type { Store } from '../../../store/store.ts';
import { hashedName } from '../../../system/hash.ts';
import { shorten } from '../../../system/text.ts';
import type { HookResult } from '../../run/context.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { mayBeSubagentsStop } from './hidden-subagents.ts';

const releasedCharacters = 100_000;

/** A stop comes after the calls that the provider did not wait for. Half of its time is kept for its own hooks. */
export async function awaitLateHooks({ provider, event }: Exchange, deadline: number): Promise<void> {
  const caller = event.event === 'stop' && provider.awaitLateHooks && findAgentProcess();
  if (caller) await provider.awaitLateHooks?.(caller, (Date.now() + deadline) / 2);
}

/** Takes out of the verdict what has to wait, or adds what has been waiting. `wanted` is what the hooks asked for. */
export function deferContext(exchange: Exchange, verdict: Verdict, wanted: Verdict, results: HookResult[]): Verdict {
  const { provider, call, event } = exchange;
  if (provider.events[call.native]?.defersContext) {
    const isFailure = wanted.decision === 'deny' && verdict.decision !== 'deny';
    return hold(exchange, verdict, isFailure, results);
  }
  if (!Object.values(provider.events).some(({ defersContext }) => defersContext)) return verdict;
  const endsTool = event.event === 'post-tool' || event.event === 'tool-error';
  if (endsTool || (event.event === 'prompt' && verdict.decision !== 'deny')) {
    const held = release(exchange, () => true);
    return held ? { ...verdict, context: joinTexts([held, verdict.context]) } : verdict;
  }
  if (event.event !== 'stop') return verdict;
  // Context alone is no reason to go on with a turn.
  const held = release(
    exchange,
    (store) =>
      (verdict.decision === 'deny' || hasHeldFailure(store, exchange.session)) && !mayBeSubagentsStop(store, exchange),
  );
  return held ? { ...verdict, decision: 'deny', reason: joinTexts([held, verdict.reason]) } : verdict;
}

function hold(exchange: Exchange, verdict: Verdict, isFailure: boolean, results: HookResult[]): Verdict {
  const { call, session, store, startedAt } = exchange;
  const text = verdict.context ?? '';
  // What the same hooks said of an earlier edit to these files is out of date.
  const isAboutFiles = call.paths.length > 0 && results.length > 0;
  if (!text && !isAboutFiles) return verdict;
  const subject = isAboutFiles ? [call.paths, results.map(({ hook }) => hookKey(hook)).sort()] : text;
  const topic = hashedName(JSON.stringify([call.native, subject]));
  store.attempt((transaction) => holdContext(transaction, session, { topic, text, isFailure, at: startedAt }));
  return { ...verdict, context: undefined };
}

function release({ store, session }: Exchange, isDue: (store: Store) => boolean): string | undefined {
  const texts = store.attempt((transaction) => (isDue(transaction) ? takeHeldContext(transaction, session) : []));
  return shorten(joinTexts(texts ?? []) ?? '', releasedCharacters);
}
