// Each function changes the roster in place. Frames may repeat, and come in any order.
import type { ChildOutcome, ChildSignal } from '../../providers/contracts/children.ts';
import type { SessionName } from '../session.ts';
import { commandId, isLive, type Roster, type Thread, toDescription } from './roster.ts';

const remembered = { commands: 128, turns: 256, threads: 256 };

export function applySignal(roster: Roster, session: SessionName, signal: ChildSignal): void {
  if (signal.type === 'command-started' || signal.type === 'command-ended') {
    const id = commandId(session, signal.thread, signal.item);
    if (signal.type === 'command-ended') endCommand(roster, id);
    else startCommand(roster, id, signal);
    return;
  }
  if (signal.type === 'thread-closed') {
    for (const { id, thread } of roster.commands) if (thread === signal.thread) endCommand(roster, id);
  }
  if (signal.thread === session.id) applyToConversation(roster, signal);
  else applyToSubagent(roster, ensureThread(roster, signal.thread), signal);
}

/**
 * Records a subagent's start from a hook. The hook knows only its type, which serves as its name until a notification
 * gives one.
 */
export function applyHookStart(
  roster: Roster,
  { id, type, file }: { id: string; type: string; file?: string },
  turn: string,
): void {
  const thread = ensureThread(roster, id);
  thread.named = true;
  if (file) thread.file = file;
  thread.name ??= toDescription(type) || undefined;
  startTurn(roster, thread, turn);
}

/**
 * Records a subagent's stop from a hook, unless the server will report that end. A stop hook runs before the turn is
 * really over.
 */
export function applyHookStop(roster: Roster, id: string, outcome: ChildOutcome): void {
  const thread = roster.threads.find((each) => each.id === id);
  if (thread && !thread.watched) endOpenTurn(roster, thread, outcome);
}

export function interruptConversation(roster: Roster, session: SessionName): void {
  if (roster.turn?.status !== 'open') return;
  applyToConversation(roster, { type: 'turn-ended', thread: session.id, turn: roster.turn.id, outcome: 'stopped' });
}

/** Trims what the roster remembers of finished work. */
export function forgetOldest(roster: Roster): void {
  const owners = new Set(roster.commands.map(({ thread }) => thread));
  const spare = roster.threads.filter((thread) => !isLive(thread) && !owners.has(thread.id));
  const forgotten = new Set(spare.slice(0, -remembered.threads));
  roster.threads = roster.threads.filter((thread) => !forgotten.has(thread));
  roster.finishedTurns = roster.finishedTurns.slice(-remembered.turns);
  roster.finishedCommands = roster.finishedCommands.slice(-remembered.commands);
}

function applyToConversation(roster: Roster, signal: ChildSignal): void {
  if (!('turn' in signal) || roster.finishedTurns.includes(turnKey(signal.thread, signal.turn))) return;
  if (signal.type === 'turn-started') {
    roster.turn = { id: signal.turn, status: 'open' };
    return;
  }
  addOnce(roster.finishedTurns, turnKey(signal.thread, signal.turn));
  if (roster.turn?.status === 'open' && roster.turn.id !== signal.turn) return;
  roster.turn = { id: signal.turn, status: signal.outcome === 'stopped' ? 'interrupted' : signal.outcome };
}

function applyToSubagent(roster: Roster, thread: Thread, signal: ChildSignal): void {
  if (signal.type === 'subagent-named') {
    thread.named = true;
    thread.name = toDescription(signal.name ?? '') || thread.name;
  } else if (signal.type === 'turn-started') {
    startTurn(roster, thread, signal.turn);
    if (thread.turn === signal.turn) thread.watched = true;
  } else if (signal.type === 'turn-ended') {
    if (thread.turn === signal.turn) endOpenTurn(roster, thread, signal.outcome);
    else addOnce(roster.finishedTurns, turnKey(thread.id, signal.turn));
  } else {
    endOpenTurn(roster, thread, 'unknown');
    thread.closed = true;
  }
}

function startTurn(roster: Roster, thread: Thread, turn: string): void {
  if (thread.turn === turn || roster.finishedTurns.includes(turnKey(thread.id, turn))) return;
  // A thread runs one turn at a time.
  endOpenTurn(roster, thread, 'unknown');
  Object.assign(thread, { turn, closed: false });
}

function endOpenTurn(roster: Roster, thread: Thread, outcome: ChildOutcome): void {
  if (thread.turn === undefined) return;
  if (thread.turn !== '') addOnce(roster.finishedTurns, turnKey(thread.id, thread.turn));
  Object.assign(thread, { turn: undefined, watched: false, outcome });
}

function startCommand(roster: Roster, id: string, { thread, command }: { thread: string; command: string }): void {
  if (roster.finishedCommands.includes(id) || roster.commands.some((each) => each.id === id)) return;
  if (roster.threads.some((each) => each.id === thread && each.closed)) return;
  roster.commands.push({ id, thread, description: toDescription(command) });
}

function endCommand(roster: Roster, id: string): void {
  roster.commands = roster.commands.filter((command) => command.id !== id);
  addOnce(roster.finishedCommands, id);
}

function ensureThread(roster: Roster, id: string): Thread {
  const known = roster.threads.find((thread) => thread.id === id);
  const thread = known ?? { id };
  if (!known) roster.threads.push(thread);
  return thread;
}

function turnKey(thread: string, turn: string): string {
  return `${thread} ${turn}`;
}

function addOnce(list: string[], key: string): void {
  if (!list.includes(key)) list.push(key);
}
