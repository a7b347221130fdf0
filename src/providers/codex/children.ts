import type { ChildOutcome, ChildSignal, ServerNotification } from '../contracts/children.ts';
import { readStrings } from '../shared/fields.ts';

const outcomes: readonly (readonly [status: string, ChildOutcome])[] = [
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['interrupted', 'stopped'],
];

/** Decodes what a notification says about child work. Most say nothing, as does one that lacks its ids. */
export function decodeNotification({ method, params }: ServerNotification): ChildSignal[] {
  const [thread] = readStrings(params, 'threadId');
  if (!thread) return [];
  const { turn, item } = params as { turn?: unknown; item?: unknown };
  if (method === 'thread/closed') return [{ type: 'thread-closed', thread }];
  if (method === 'item/started' || method === 'item/completed') {
    return decodeItem(item, thread, method === 'item/completed');
  }
  const [id] = readStrings(turn, 'id');
  if (id && method === 'turn/started') return [{ type: 'turn-started', thread, turn: id }];
  if (!id || method !== 'turn/completed') return [];
  const outcome = outcomes.find(([status]) => has(turn, 'status', status))?.[1] ?? 'unknown';
  return [{ type: 'turn-ended', thread, turn: id, outcome }];
}

function decodeItem(item: unknown, thread: string, isCompleted: boolean): ChildSignal[] {
  if (has(item, 'type', 'subAgentActivity')) {
    const [path] = readStrings(item, 'agentPath');
    const name = path?.split('/').findLast(Boolean);
    return path === '/root' ? [] : readStrings(item, 'agentThreadId').map((child) => nameSubagent(child, name));
  }
  if (has(item, 'type', 'collabAgentToolCall') && has(item, 'tool', 'spawnAgent')) {
    const receivers = [(item as { receiverThreadIds?: unknown }).receiverThreadIds].flat();
    return receivers.flatMap((child) => (typeof child === 'string' && child ? nameSubagent(child) : []));
  }
  const [id] = readStrings(item, 'id');
  if (!id || !has(item, 'type', 'commandExecution')) return [];
  if (isCompleted) return [{ type: 'command-ended', thread, item: id }];
  // The other sources are a person's own command, or text typed into one that already runs.
  if (!has(item, 'source', 'unifiedExecStartup') || !has(item, 'status', 'inProgress')) return [];
  return [{ type: 'command-started', thread, item: id, command: readStrings(item, 'command')[0] ?? '' }];
}

function nameSubagent(thread: string, name?: string): ChildSignal {
  return { type: 'subagent-named', thread, name };
}

function has(value: unknown, key: string, expected: string): boolean {
  return readStrings(value, key)[0] === expected;
}
