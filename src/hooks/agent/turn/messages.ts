// Messages ride on the replies of synchronous hooks: claim, write the reply, and only then mark them sent.

import type { Verdict } from '../../../protocol/verdict.ts';
import { claimForReply, confirmHandOff, listWaiting } from '../../../relay/drain.ts';
import type { Message } from '../../../relay/message.ts';
import { resolveClaim } from '../../../relay/outbox.ts';
import { isAddressedTo } from '../../../relay/ownership.ts';
import { countWakeUp, readTarget, recordAddress, resetWakeUps, wakeLimit } from '../../../relay/targets.ts';
import { closeTurn, isPersonsPrompt, ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { readSession } from '../../../sessions/session.ts';
import type { Store } from '../../../store/store.ts';
import { readProcess } from '../../../system/process/processes.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { mayBeSubagentsStop } from './hidden-subagents.ts';

/** Part of a session's bookkeeping: how to reach it, and what its prompt says about our messages. */
export function trackRelay(store: Store, { provider, call, event, session }: Exchange): void {
  if (call.subagent || !['session-start', 'prompt', 'stop'].includes(event.event)) return;
  const address = provider.relay?.readAddress?.(event.raw);
  if (address) recordAddress(store, session, address, event.event === 'session-start');
  if (event.event !== 'prompt') return;
  if (isPersonsPrompt(call)) resetWakeUps(store, session);
  else confirmHandOff(store, session, call.prompt ?? '');
}

/** Adds waiting messages to the context of a session start, a prompt or the end of a tool call. */
export function addMessages(exchange: Exchange, verdict: Verdict): Verdict {
  const { provider, call, event, session, workspace } = exchange;
  const opensTurn = event.event === 'session-start' || event.event === 'prompt';
  if (call.subagent || !(opensTurn || event.event === 'post-tool' || event.event === 'tool-error')) return verdict;
  if (event.event === 'prompt' && verdict.decision === 'deny') {
    // A refused prompt takes its context with it, and no stop follows to show that the session is idle.
    exchange.store.attempt((store) => closeTurn(store, session));
    return verdict;
  }
  if (!provider.events[call.native]?.honours.includes('context')) return verdict;
  const context = exchange.store.attempt((store) => {
    let waiting = listWaiting(store, session, opensTurn ? workspace.root : undefined);
    if (opensTurn && waiting.length > 0 && isUnattended(store, exchange)) {
      waiting = waiting.filter((message) => isAddressedTo(message, session));
    }
    return waiting.length === 0 ? undefined : appendMessages(store, exchange, waiting, verdict.context);
  });
  return context ? { ...verdict, context } : verdict;
}

/**
 * For a stop, in the transaction that would close the turn. So a sender either finds the turn open and leaves its
 * message where this sees it, or finds it closed and wakes the session. Returns the verdict to go on with, if any.
 */
export function continueWithMessages(
  store: Store,
  exchange: Exchange,
  reason: string | undefined,
): Verdict | undefined {
  const { provider, call, session, workspace } = exchange;
  if (call.subagent || !provider.events[call.native]?.honours.includes('deny')) return undefined;
  const waiting = listWaiting(store, session);
  if (waiting.length === 0 || mayBeSubagentsStop(store, exchange)) return undefined;
  if (reason === undefined) {
    const target = { provider: provider.name, id: call.sessionId };
    if (!readTarget(store, { target, root: workspace.root }).mayWake) {
      exchange.notices.push(
        `${waiting[0]?.id} waits for your next prompt: messages have woken this session ${wakeLimit()} times.`,
      );
      return undefined;
    }
    countWakeUp(store, session, 1);
  }
  const lead = reason ?? `${ownTextPrefix} A message arrived while you were working.`;
  return provider.relay?.takesContextOnStop
    ? { decision: 'deny', reason: lead, context: appendMessages(store, exchange, waiting) }
    : { decision: 'deny', reason: appendMessages(store, exchange, waiting, lead) };
}

export function markMessagesSent({ claims, store }: Exchange): void {
  store.attempt((transaction) => claims.map((claim) => resolveClaim(transaction, claim, 'sent')));
}

function appendMessages(store: Store, exchange: Exchange, waiting: Message[], text = ''): string | undefined {
  const drained = claimForReply(store, waiting, exchange.provider.name, Buffer.byteLength(text));
  exchange.claims.push(...drained.claims);
  return joinTexts([text, drained.text]);
}

/** A result that belongs to no session should reach a person, not a script or a dispatched agent. */
function isUnattended(store: Store, { provider, session }: Exchange): boolean {
  if (process.env.AGENTHOOKS_DEPTH) return true;
  const exchange = readProcess(readSession(store, session)?.pid ?? 0);
  return (exchange && provider.relay?.isHeadless?.(exchange)) ?? false;
}
