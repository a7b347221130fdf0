// Where a provider takes no text for the model on an event, that text waits for the next event that does.
import { hookKey } from '../../../config/config.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { hasHeldFailure, holdContext, takeHeldContext } from '../../../sessions/turn/held-context.ts';
import type { Store } from '../../../store/store.ts';
import { hashedName } from '../../../system/hash.ts';
import { shorten } from '../../../system/text.ts';
import type { HookResult } from '../../run/context.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { mayBeSubagentsStop } from './end-turn.ts';

const releasedCharacters = 100_000;

/** Takes the context out of a verdict, and stores it. `isFailure` says that it stands for a deny. */
export function holdForLater(exchange: Exchange, verdict: Verdict, isFailure: boolean, results: HookResult[]): Verdict {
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

/** Stores text for the model from a stop that lets the turn end. */
export function holdForNextTurn({ store, session, startedAt }: Exchange, text: string): void {
  const held = { topic: hashedName(text), text, isFailure: false, at: startedAt };
  store.attempt((transaction) => holdContext(transaction, session, held));
}

/** Puts the text that has been waiting in front of a verdict's context. */
export function releaseAsContext(exchange: Exchange, verdict: Verdict): Verdict {
  const held = release(exchange, () => true);
  return held ? { ...verdict, context: joinTexts([held, verdict.context]) } : verdict;
}

/** Continues a turn with the text that has been waiting, if it holds a failure or the turn goes on anyway. */
export function releaseAtStop(exchange: Exchange, verdict: Verdict): Verdict {
  const held = release(
    exchange,
    (store) =>
      (verdict.decision === 'deny' || hasHeldFailure(store, exchange.session)) && !mayBeSubagentsStop(store, exchange),
  );
  return held ? { ...verdict, decision: 'deny', reason: joinTexts([held, verdict.reason]) } : verdict;
}

function release(
  { provider, call, event, store, session }: Exchange,
  isDue: (store: Store) => boolean,
): string | undefined {
  const mayHold = event.event === 'prompt' || Object.values(provider.events).some(({ defersContext }) => defersContext);
  if (!mayHold || provider.events[call.native]?.defersContext) return undefined;
  const texts = store.attempt((transaction) => (isDue(transaction) ? takeHeldContext(transaction, session) : []));
  return shorten(joinTexts(texts ?? []) ?? '', releasedCharacters);
}
