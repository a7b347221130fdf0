// Messages ride on the replies of synchronous hooks: claim, write the reply, and only then mark them sent.

import type { Verdict } from '../../../protocol/verdict.ts';
import { claimForReply, listWaiting } from '../../../relay/drain.ts';
import { countRound } from '../../../relay/finding-holds.ts';
import type { Message } from '../../../relay/message.ts';
import { resolveClaim } from '../../../relay/outbox.ts';
import { isAddressedTo } from '../../../relay/ownership.ts';
import { countWakeUp, readTarget, recordAddress, wakeLimit } from '../../../relay/targets.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { readSession } from '../../../sessions/session.ts';
import type { Store } from '../../../store/store.ts';
import { readProcess } from '../../../system/process/processes.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import { type Exchange, honours } from '../decode/exchange.ts';
import { mayBeSubagentsStop } from './end-turn.ts';

/** Remembers where the relay can reach this session, if the payload says. */
export function rememberAddress(store: Store, { provider, call, event, session }: Exchange, isStart = false): void {
  const address = call.subagent ? undefined : provider.relay?.readAddress?.(event.raw);
  if (address) recordAddress(store, session, address, isStart);
}

/** Adds the session's waiting messages to a verdict's context. */
export function addOwnMessages(exchange: Exchange, verdict: Verdict): Verdict {
  return addMessages(exchange, verdict, (store) => listWaiting(store, exchange.session));
}

/** Adds the session's messages, and those that wait for anyone in its worktree, which only the start of a turn takes. */
export function addAllMessages(exchange: Exchange, verdict: Verdict): Verdict {
  const { session, workspace } = exchange;
  return addMessages(exchange, verdict, (store) => {
    const waiting = listWaiting(store, session, workspace.root);
    if (waiting.length === 0 || !isUnattended(store, exchange)) return waiting;
    return waiting.filter((message) => isAddressedTo(message, session));
  });
}

function addMessages(exchange: Exchange, verdict: Verdict, list: (store: Store) => Message[]): Verdict {
  if (exchange.call.subagent || !honours(exchange, 'context')) return verdict;
  const context = exchange.store.attempt((store) => {
    const waiting = list(store);
    return waiting.length === 0 ? undefined : appendMessages(store, exchange, waiting, verdict.context);
  });
  return context ? { ...verdict, context } : verdict;
}

/**
 * Gives the verdict that continues a turn with its waiting messages, if there are any. Call it in the transaction that
 * would end the turn: a sender then either finds the turn open and leaves its message here, or finds it ended and
 * wakes the session.
 */
export function continueWithMessages(
  store: Store,
  exchange: Exchange,
  reason: string | undefined,
): Verdict | undefined {
  const { provider, call, session, workspace } = exchange;
  if (!honours(exchange, 'deny')) return undefined;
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
  countRound(store, exchange.session, waiting.slice(0, drained.claims.length), 1);
  return joinTexts([text, drained.text]);
}

/** True for a script or a dispatched agent. A result that belongs to no session should reach a person instead. */
function isUnattended(store: Store, { provider, session }: Exchange): boolean {
  if (process.env.AGENTHOOKS_DEPTH) return true;
  const agent = readProcess(readSession(store, session)?.pid ?? 0);
  return (agent && provider.relay?.isHeadless?.(agent)) ?? false;
}
