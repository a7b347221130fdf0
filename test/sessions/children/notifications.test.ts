import { expect, test } from 'vitest';
import { attach, createSharedSandbox, runStatus } from './attach.ts';
import {
  commandCompleted,
  commandStarted,
  named,
  primary,
  readCapture,
  spawned,
  threadClosed,
  turnCompleted,
  turnStarted,
} from './frames.ts';

test.each([
  ['subagent-v1', { id: 'codex-agent:01a2aced-b2a2-7ac0-9a47-5ed20bd0f165', kind: 'agent' }],
  ['subagent-v2', { id: 'codex-agent:01a2aced-9e68-7780-b43b-06bc9fc31e2a', kind: 'agent', description: 'review' }],
])('a subagent outlives the turn of its parent: %s', async (capture, task) => {
  const sandbox = await createSharedSandbox();
  const { thread, duringTurn, afterTurn } = readCapture(capture);
  const worker = attach(sandbox, thread);
  worker.feed(...duringTurn);
  const status = await runStatus(sandbox, thread);
  expect(status).toMatchObject({ status: 'monitoring', supportsStopAll: false, turnOpen: false });
  expect(status.tasks).toEqual([task]);
  expect(worker.isEmpty()).toBe(false);
  worker.feed(...afterTurn);
  expect(worker.isEmpty()).toBe(true);
  expect(worker.status().status).toBe('idle');
  expect(worker.history()).toEqual([`live ${task.id}`, `ended ${task.id} completed`]);
});

test('a background command is a child until it completes, and its text stays out of the history', async () => {
  const { thread, duringTurn, afterTurn } = readCapture('background-command');
  const worker = attach(await createSharedSandbox(), thread);
  const [short, long] = ['codex-command:primary:call_c5go29', 'codex-command:primary:call_4ly5r5'];
  worker.feed(...duringTurn);
  expect(worker.ids()).toEqual([short, long]);
  worker.feed(...afterTurn);
  expect(worker.status().tasks).toEqual([
    { id: long, kind: 'command', description: "/bin/bash -lc 'sleep 5; touch ../m-bg'" },
  ]);
  expect(worker.history()).toEqual([`live ${short}`, `live ${long}`, `removed ${short}`]);
  expect(JSON.stringify(worker.status().events)).not.toContain('sleep');
});

test('an interrupted turn leaves its command running', async () => {
  const { thread, frames } = readCapture('steer-interrupt');
  const worker = attach(await createSharedSandbox(), thread);
  worker.feed(...frames);
  expect(worker.ids()).toEqual(['codex-command:primary:call_2']);
  expect(worker.status().generation.turn.status).toBe('interrupted');
});

test.each([
  [turnCompleted('a', 'turn-1', 'failed'), 'failed'],
  [turnCompleted('a', 'turn-1', 'interrupted'), 'stopped'],
  [turnCompleted('a', 'turn-1', 'constructor'), 'unknown'],
  [threadClosed('a'), 'unknown'],
])('a subagent ends with the outcome of its turn, and only a new turn revives it: %#', async (ending, outcome) => {
  const worker = attach(await createSharedSandbox());
  worker.feed(...spawned('a'), ending, ...spawned('a'));
  expect(worker.isEmpty()).toBe(true);
  worker.feed(turnStarted('a', 'turn-2'), turnCompleted('a', 'turn-1'));
  expect(worker.history()).toEqual(['live codex-agent:a', `ended codex-agent:a ${outcome}`, 'live codex-agent:a']);
});

test("a subagent's command shows, under its name, once the subagent has ended", async () => {
  const worker = attach(await createSharedSandbox());
  worker.feed(
    named('a:b', `/root/x/${'n'.repeat(200)}`),
    turnStarted('a:b'),
    commandStarted('a:b', 'c/1', 'npm \n\t test'),
  );
  expect(worker.ids()).toEqual(['codex-agent:a:b']);
  worker.feed(turnCompleted('a:b'));
  expect(worker.status().tasks).toEqual([
    { id: 'codex-command:thread:a%3Ab:c%2F1', kind: 'command', description: `${'n'.repeat(95)}…: npm test` },
  ]);
  worker.feed(threadClosed('a:b'), commandStarted('a:b', 'late'));
  expect(worker.isEmpty()).toBe(true);
});

test('what is no child, or is malformed, changes nothing', async () => {
  const worker = attach(await createSharedSandbox());
  const admitted = worker.feed(
    ...spawned(primary),
    ...[named('root', '/root'), turnStarted('root'), named('never-started'), turnStarted('never-named')],
    commandStarted(primary, 'typed', 'ls', 'userShell'),
    ...[commandCompleted(primary, 'early'), commandStarted(primary, 'early')],
    ...[undefined, null, 7, { threadId: 'a' }, { threadId: 'a', item: null, turn: [] }].flatMap((params) =>
      ['item/started', 'turn/started', 'turn/completed'].map((method) => ({ method, params })),
    ),
  );
  expect(admitted).toBe(true);
  expect(worker.status()).toMatchObject({ status: 'idle', tasks: [], events: [] });
});
