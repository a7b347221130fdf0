import type { AgentEventName } from '../protocol/event-names.ts';
import type { Provider, ProviderCall } from '../providers/provider.ts';
import type { Store } from '../store/store.ts';
import { ancestors, type ProcessIdentity } from '../system/processes.ts';
import { resetContinuations } from './continuations.ts';
import { ensureSession, type Session } from './session.ts';

export interface SessionActivity {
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
  // A subagent shares its parent's session id, but not its turn, mode or place.
  if (call.subagent) return before;
  const next = { ...before, root };
  if (call.planMode !== undefined) next.planMode = call.planMode ? 1 : 0;
  if (event === 'session-start' || event === 'prompt') {
    const agent = findAgentProcess();
    Object.assign(next, {
      cwd: call.cwd,
      endedAt: null,
      pid: agent?.pid ?? null,
      processStarted: agent?.started ?? null,
    });
  }
  if (event === 'prompt') Object.assign(next, { turn: before.turn + 1, turnOpen: 1 });
  if (event === 'prompt' && isPersonsPrompt(call)) resetContinuations(store, before.key);
  if (event === 'session-end') next.endedAt = Date.now();
  if (event === 'session-end' || provider.events[call.native]?.endsTurn) next.turnOpen = 0;
  const columns = ['root', 'cwd', 'pid', 'processStarted', 'endedAt', 'turn', 'turnOpen', 'planMode'] as const;
  if (columns.some((column) => next[column] !== before[column])) {
    const sql = `UPDATE sessions SET ${columns.map((column) => `${column} = ?`).join(', ')} WHERE key = ?`;
    store.run(sql, ...columns.map((column) => next[column]), before.key);
  }
  return before;
}

/** For a stop that lets the turn end. */
export function closeTurn(store: Store, session: string): void {
  store.run('UPDATE sessions SET turnOpen = 0 WHERE key = ?', session);
}

export function isPersonsPrompt({ injected, prompt, subagent }: ProviderCall): boolean {
  return !injected && !subagent && !prompt?.startsWith(ownTextPrefix);
}

/** A hook's caller is the nearest ancestor that is not a shell. Its name depends on how it was installed. */
function findAgentProcess(): ProcessIdentity | undefined {
  return ancestors().find(({ name }) => !/^-?((ba|da|z|k|fi|t?c|a)?sh|busybox|nu)$/.test(name));
}
