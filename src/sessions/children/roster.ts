import type { ChildOutcome } from '../../providers/contracts/children.ts';
import { maskText } from '../../secrets/mask.ts';
import { flattenText } from '../../system/text.ts';
import type { SessionName } from '../session.ts';

/** All that one generation knows of its child work. */
export interface Roster {
  /** Every thread but the conversation's own. */
  threads: Thread[];
  commands: Command[];
  /** The latest turns and commands to finish, so that a late frame does not start one again. */
  finishedTurns: string[];
  finishedCommands: string[];
  /** The conversation's latest turn on a relay worker's server. */
  turn?: { id: string; status: 'open' | 'interrupted' | Exclude<ChildOutcome, 'stopped'> };
}

export interface Thread {
  id: string;
  /** A hook or a notification has said that it is a subagent. */
  named?: boolean;
  name?: string;
  /** The provider's `subagentFile`. */
  file?: string;
  /** Its open turn, which is empty where the provider gives such turns no id. */
  turn?: string;
  /** The server reported that turn, and so will report its end. */
  watched?: boolean;
  outcome?: ChildOutcome;
  closed?: boolean;
}

interface Command {
  id: string;
  thread: string;
  description: string;
}

/** A live child, as `session status` shows it. */
export interface Task {
  id: string;
  kind: 'agent' | 'command';
  description?: string;
  /** What its parent said that it is for, where the provider keeps that. It is read when asked for, and never stored. */
  purpose?: string;
}

export function createRoster(): Roster {
  return { threads: [], commands: [], finishedTurns: [], finishedCommands: [] };
}

export function isLive({ named, turn }: Thread): boolean {
  return named === true && turn !== undefined;
}

/** Lists the live child work. A live subagent's commands are left out, since the subagent stands for them. */
export function listTasks({ threads, commands }: Roster, session: SessionName): Task[] {
  const subagents = threads
    .filter(isLive)
    .map(({ id, name }): Task => ({ id: subagentTaskId(session, id), kind: 'agent', description: name }));
  const owners = new Map(threads.map((thread) => [thread.id, thread]));
  const shown = commands.flatMap(({ id, thread, description }): Task[] => {
    const owner = owners.get(thread);
    if (owner && isLive(owner)) return [];
    const prefix = owner?.name ? `${flattenText(owner.name, 96)}: ` : '';
    return [{ id, kind: 'command', description: toDescription(prefix + description) || undefined }];
  });
  return [...subagents, ...shown];
}

export function subagentTaskId({ provider }: SessionName, thread: string): string {
  return `${provider}-agent:${thread}`;
}

export function commandId(session: SessionName, thread: string, item: string): string {
  const parts = thread === session.id ? ['primary', item] : ['thread', thread, item];
  return `${session.provider}-command:${parts.map((part) => encodeURIComponent(part.toWellFormed())).join(':')}`;
}

export function toDescription(text: string): string {
  return flattenText(maskText(text), 512);
}
