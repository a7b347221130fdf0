// What hook calls tell of generations and subagents. None of it runs for a tool event.
import type { ChildOutcome } from '../../providers/contracts/children.ts';
import type { Provider, ProviderCall } from '../../providers/provider.ts';
import type { Store } from '../../store/store.ts';
import type { ProcessIdentity } from '../../system/process/processes.ts';
import { findAgentProcess, isSameProcess } from '../identity/agent-process.ts';
import { type Session, type SessionName, sessionKey } from '../session.ts';
import { changeRoster } from './change-roster.ts';
import { beginGeneration, endGeneration, type Generation, readGeneration, readOpenGeneration } from './generation.ts';
import { createToken, generationVariable, isRelayedHook } from './generation-token.ts';
import { applyHookStart, applyHookStop } from './update-roster.ts';

/**
 * Begins a generation, unless the calling agent has the current one. Call it on a session start or a prompt that is not
 * relayed.
 */
export function attachCaller(store: Store, session: Session, agent: ProcessIdentity | undefined): void {
  const current = readGeneration(store, session.key);
  if (!current || current.ended || !isSameProcess(current.agent, agent)) beginFor(store, session, agent);
}

/**
 * Ends the calling agent's generation. Call it on a session end that is not relayed. A relay worker's generation ends
 * only when its server has exited.
 */
export function detachCaller(store: Store, session: string): void {
  const generation = findCallersGeneration(store, session);
  if (generation && !generation.worker) endGeneration(store, { ...generation, closing: { cause: 'requested-close' } });
}

export function recordSubagentStart(store: Store, provider: Provider, call: ProviderCall): void {
  const { subagent, sessionId, turnId } = call;
  if (!subagent || subagent.id === sessionId) return;
  const name = { provider: provider.name, id: sessionId };
  const session = sessionKey(name);
  // Hooks that were installed in the middle of a turn have seen no start or prompt.
  const isFirst = !isRelayedHook(session) && !readGeneration(store, session);
  const generation = isFirst ? beginFor(store, name, findAgentProcess()) : findCallersGeneration(store, session);
  // Only a provider with a server gives a subagent's turn its own id. The others give the parent's.
  const turn = (provider.decodeNotification && turnId) || '';
  if (generation)
    changeRoster(store, generation, (roster) => applyHookStart(roster, { ...subagent, file: call.subagentFile }, turn));
}

/** Records that a subagent has ended. On a stop, call it only once no hook has sent the subagent back to work. */
export function recordSubagentEnd(store: Store, session: string, subagent: string, outcome: ChildOutcome): void {
  const generation = findCallersGeneration(store, session);
  if (generation) changeRoster(store, generation, (roster) => applyHookStop(roster, subagent, outcome));
}

/** The generation of the agent that fired this hook. Undefined when it has ended or been replaced. */
export function findCallersGeneration(store: Store, session: string): Generation | undefined {
  if (isRelayedHook(session)) return readOpenGeneration(store, session, process.env[generationVariable]);
  const current = readGeneration(store, session);
  return current && !current.ended && isSameProcess(current.agent, findAgentProcess()) ? current : undefined;
}

function beginFor(store: Store, name: SessionName, agent: ProcessIdentity | undefined): Generation {
  return beginGeneration(store, name, { token: createToken(sessionKey(name)), agent });
}
