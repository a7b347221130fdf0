import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../../support/sandbox.ts';

/** The notifications of a real app-server, and the id of the conversation's own thread. */
export function readCapture(name) {
  const frames = readFileSync(join(projectRoot, 'test/fixtures/codex-app-server', `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ from, message }) => from === 'server' && !('id' in message))
    .map(({ message }) => message);
  const thread = frames.find(({ method }) => method === 'thread/started').params.thread.id;
  const turnEnd = frames.findIndex(({ method, params }) => method === 'turn/completed' && params.threadId === thread);
  return { thread, frames, duringTurn: frames.slice(0, turnEnd + 1), afterTurn: frames.slice(turnEnd + 1) };
}

export const primary = 'session-1';

export const named = (agentThreadId, agentPath = `/root/${agentThreadId}`) => ({
  method: 'item/started',
  params: { threadId: primary, item: { type: 'subAgentActivity', id: 'call', agentThreadId, agentPath } },
});
export const turnStarted = (threadId, id = 'turn-1') => ({
  method: 'turn/started',
  params: { threadId, turn: { id } },
});
export const turnCompleted = (threadId, id = 'turn-1', status = 'completed') => ({
  method: 'turn/completed',
  params: { threadId, turn: { id, status } },
});
export const threadClosed = (threadId) => ({ method: 'thread/closed', params: { threadId } });
export const spawned = (thread) => [named(thread), turnStarted(thread)];

export const commandStarted = (threadId, id, command = 'sleep 9', source = 'unifiedExecStartup') => ({
  method: 'item/started',
  params: { threadId, item: { type: 'commandExecution', id, command, source, status: 'inProgress' } },
});
export const commandCompleted = (threadId, id) => ({
  method: 'item/completed',
  params: { threadId, item: { type: 'commandExecution', id, source: 'unifiedExecStartup', status: 'completed' } },
});
