import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { waitUntil } from '../../support/waiting.ts';
import { createRelaySandbox } from './relay.ts';

// Stands in for the program, and only connects its stdio to the test.
const puppet = (socket) => `#!${process.execPath}
const test = require('node:net').connect(${JSON.stringify(socket)});
test.write(JSON.stringify({ pid: process.pid, args: process.argv.slice(2), cwd: process.cwd(), env: process.env }) + '\\n');
process.stderr.write('x'.repeat(7000) + 'last words');
process.stdin.pipe(test).pipe(process.stdout);
test.on('close', () => process.exit(1)).on('error', () => {});
`;

export const threadId = 'session-1';
const workspaceWrite = { type: 'workspace-write', writable_roots: ['/data'], network_access: false };

/** A closed Codex thread, whose `codex app-server` the test plays, for faults that the real one cannot be made to show. */
export async function createFakeCodex({ policy = workspaceWrite, ended = true, hooks = {} } = {}) {
  const relay = await createRelaySandbox('codex', { hooks });
  const { sandbox, agent } = relay;
  if (ended) await agent.send('SessionEnd');
  const rollout = join(sandbox.base, 'rollout.jsonl');
  const contexts = [{ type: 'danger-full-access' }, policy].map((each) => ({
    type: 'turn_context',
    payload: { sandbox_policy: each },
  }));
  sandbox.write(rollout, contexts.map((each) => `${JSON.stringify(each)}\n`).join(''));
  const socket = join(sandbox.base, 'puppet.sock');
  sandbox.env.AGENTHOOKS_CODEX_BIN = join(sandbox.base, 'codex.cjs');
  sandbox.write(sandbox.env.AGENTHOOKS_CODEX_BIN, puppet(socket), 0o755);

  const servers = [];
  const listener = createServer((connection) => servers.push(play(connection, rollout)));
  await once(listener.listen(socket), 'listening');
  onTestFinished(() => {
    for (const server of servers) server.die();
    listener.close();
  });
  return { ...relay, servers, server: (index = 0) => waitUntil(() => servers[index]) };
}

function play(connection, rollout) {
  const frames = [];
  createInterface({ input: connection.on('error', () => {}) })
    .on('line', (line) => frames.push(JSON.parse(line)))
    .on('error', () => {});
  const write = (frame) => connection.write(`${JSON.stringify(frame)}\n`);
  const awaitRequest = (method) => waitUntil(() => frames.find((frame) => frame.method === method));
  const answer = async (method, result = {}) => write({ id: (await awaitRequest(method)).id, result });
  const script = [
    ['initialize', {}],
    ['thread/read', { thread: { path: rollout } }],
    ['thread/resume', {}],
    ['turn/start', { turn: { id: 'turn-1' } }],
  ];
  return {
    frames,
    write,
    writeBytes: (bytes) => connection.write(bytes),
    awaitRequest,
    answer,
    launch: () => waitUntil(() => frames[0]),
    refuse: async (method, message) => write({ id: (await awaitRequest(method)).id, error: { code: -32600, message } }),
    /** Behaves well until `method` is requested, and returns that request. With none, until the turn has started. */
    async serveUntil(method?) {
      while (script.length > 0 && script[0][0] !== method) await answer(...script.shift());
      return method && awaitRequest(method);
    },
    endTurn: (turn = {}, thread = threadId) =>
      write({
        method: 'turn/completed',
        params: { threadId: thread, turn: { id: 'turn-1', status: 'completed', ...turn } },
      }),
    die: () => connection.destroy(),
    isClosed: () => connection.destroyed,
  };
}
