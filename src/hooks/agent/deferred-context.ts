// Where a provider takes no text for the model on an event, that text waits for the next event that does.
import { hookKey } from '../../config/config.ts';
import type { Verdict } from '../../protocol/verdict.ts';
import { findAgentProcess } from '../../sessions/agent-process.ts';
import { hasHeldFailure, holdContext, takeHeldContext } from '../../sessions/held-context.ts';
import type { Store } from '../../store/store.ts';
import { hashedName } from '../../system/hash.ts';
import { shorten } from '../../system/text.ts';
import type { HookResult } from '../hook-run.ts';
import { joinTexts } from '../verdicts.ts';
import type { AgentCall } from './agent-call.ts';
import { mayBeSubagentsStop } from './hidden-subagents.ts';

const releasedCharacters = 100_000;

/** A stop comes after the calls that the provider did not wait for. Half of its time is kept for its own hooks. */
export async function awaitLateHooks({ provider, event }: AgentCall, deadline: number): Promise<void> {
  const caller = event.event === 'stop' && provider.awaitLateHooks && findAgentProcess();
  if (caller) await provider.awaitLateHooks?.(caller, (Date.now() + deadline) / 2);
}

/** Takes out of the verdict what has to wait, or adds what has been waiting. `wanted` is what the hooks asked for. */
export function deferContext(agent: AgentCall, verdict: Verdict, wanted: Verdict, results: HookResult[]): Verdict {
  const { provider, call, event } = agent;
  if (provider.events[call.native]?.defersContext) {
    const isFailure = wanted.decision === 'deny' && verdict.decision !== 'deny';
    return hold(agent, verdict, isFailure, results);
  }
  if (!Object.values(provider.events).some(({ defersContext }) => defersContext)) return verdict;
  const endsTool = event.event === 'post-tool' || event.event === 'tool-error';
  if (endsTool || (event.event === 'prompt' && verdict.decision !== 'deny')) {
    const held = release(agent, () => true);
    return held ? { ...verdict, context: joinTexts([held, verdict.context]) } : verdict;
  }
  if (event.event !== 'stop') return verdict;
  // Context alone is no reason to go on with a turn.
  const held = release(
    agent,
    (store) =>
      (verdict.decision === 'deny' || hasHeldFailure(store, agent.session)) && !mayBeSubagentsStop(store, agent),
  );
  return held ? { ...verdict, decision: 'deny', reason: joinTexts([held, verdict.reason]) } : verdict;
}

function hold(agent: AgentCall, verdict: Verdict, isFailure: boolean, results: HookResult[]): Verdict {
  const { call, session, store, startedAt } = agent;
  const text = verdict.context ?? '';
  // What the same hooks said of an earlier edit to these files is out of date.
  const isAboutFiles = call.paths.length > 0 && results.length > 0;
  if (!text && !isAboutFiles) return verdict;
  const subject = isAboutFiles ? [call.paths, results.map(({ hook }) => hookKey(hook)).sort()] : text;
  const topic = hashedName(JSON.stringify([call.native, subject]));
  store.attempt((transaction) => holdContext(transaction, session, { topic, text, isFailure, at: startedAt }));
  return { ...verdict, context: undefined };
}

function release({ store, session }: AgentCall, isDue: (store: Store) => boolean): string | undefined {
  const texts = store.attempt((transaction) => (isDue(transaction) ? takeHeldContext(transaction, session) : []));
  return shorten(joinTexts(texts ?? []) ?? '', releasedCharacters);
}
