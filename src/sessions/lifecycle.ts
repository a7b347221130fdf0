import type { AgentEventName } from '../protocol/event-names.ts';
import type { Provider, ProviderCall } from '../providers/provider.ts';
import { envelopeStart } from '../providers/shared/relay-envelope.ts';
import type { Store } from '../store/store.ts';
import { isAlive } from '../system/process/processes.ts';
import { closeBackgroundCalls, closeCalls } from './authorship/calls.ts';
import { isRelayedHook } from './children/generation-token.ts';
import {
  attachCaller,
  detachCaller,
  findCallersGeneration,
  recordSubagentEnd,
  recordSubagentStart,
} from './children/hook-source.ts';
import { findAgentProcess, isSameProcess } from './identity/agent-process.ts';
import { ensureSession, type Session, sessionProcess, updateSession } from './session.ts';
import { resetContinuations } from './turn/continuations.ts';

interface SessionActivity {
  provider: Provider;
  call: ProviderCall;
  event: AgentEventName | undefined;
  root: string;
}

/** Every reason that we give a model starts with this, which shows it as ours when it comes back as a prompt. */
export const ownTextPrefix = '[agenthooks]';

/** Brings the session up to date with an event. Returns it as it was before. */
export function recordActivity(store: Store, activity: SessionActivity): Session {
  const { provider, call, event, root } = activity;
  const before = ensureSession(store, { provider: provider.name, id: call.sessionId }, { root, cwd: call.cwd });
  const endsTurn = event === 'session-end' || call.endsTurn || provider.events[call.native]?.endsTurn;
  const opens = event === 'session-start' || event === 'prompt';
  // A subagent shares its parent's session id, but not its turn, mode or place.
  if (call.subagent) {
    if (event === 'subagent-start' || event === 'prompt') recordSubagentStart(store, provider, call);
    if (endsTurn) recordSubagentEnd(store, before.key, call.subagent.id, 'unknown');
    if (endsTurn) closeCalls(store, before.key, call.subagent.id);
    return before;
  }
  // A relay worker's server runs turns in the session, but its start and end are not the session's.
  const isRelayed = isRelayedHook(before.key);
  if (isRelayed && (opens || endsTurn) && !findCallersGeneration(store, before.key)) return before;
  if (!isRelayed && event === 'session-end' && isHeldByAnother(before)) return before;
  const next = { ...before, root };
  if (call.planMode !== undefined) next.planMode = call.planMode ? 1 : 0;
  if (opens && !isRelayed) {
    const agent = findAgentProcess();
    attachCaller(store, before, agent);
    Object.assign(next, {
      cwd: call.cwd,
      endedAt: null,
      pid: agent?.pid ?? null,
      processStarted: agent?.started ?? null,
    });
    // A turn that the last process left open is not this one's.
    if (!isSameProcess(sessionProcess(before), agent)) next.turnOpen = 0;
  }
  if (event === 'prompt') Object.assign(next, { turn: before.turn + 1, turnOpen: 1 });
  if (event === 'prompt' && isPersonsPrompt(call)) {
    resetContinuations(store, before.key);
    if (!before.turnOpen) closeBackgroundCalls(store, before.key);
  }
  if (endsTurn) closeCalls(store, before.key, event === 'session-end' ? undefined : '');
  if (event === 'session-end' && !isRelayed) {
    detachCaller(store, before.key);
    next.endedAt = Date.now();
  }
  if (endsTurn) next.turnOpen = 0;
  updateSession(store, before, next);
  return before;
}

/** Marks the session's turn as over. Call it at a stop that lets the turn end. */
export function closeTurn(store: Store, session: string): void {
  store.run('UPDATE sessions SET turnOpen = 0 WHERE key = ?', session);
  closeCalls(store, session, '');
}

export function isPersonsPrompt({ injected, prompt, subagent }: ProviderCall): boolean {
  return !injected && !subagent && ![ownTextPrefix, envelopeStart].some((start) => prompt?.startsWith(start));
}

/**
 * Whether another live process has the session now. A session can be resumed while it is open, and the first process's
 * exit then does not end it.
 */
function isHeldByAnother(session: Session): boolean {
  const holder = sessionProcess(session);
  return holder !== undefined && !isSameProcess(holder, findAgentProcess()) && isAlive(holder);
}
