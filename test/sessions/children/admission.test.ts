import { expect, test } from 'vitest';
import { recordExit } from '../../../src/sessions/children/owned-server.ts';
import { createCaller } from '../../support/agent-events.ts';
import { attach, createSharedSandbox, runStatus } from './attach.ts';
import { commandCompleted, commandStarted, primary, spawned, turnCompleted, turnStarted } from './frames.ts';

const range = (length) => Array.from({ length }, (_, index) => String(index));

test('the subagent after the 128th is refused, and its generation ends with that reason', async () => {
  const worker = attach(await createSharedSandbox());
  expect(worker.feed(turnStarted(primary), ...range(128).flatMap(spawned), ...spawned('5'))).toBe(true);
  expect(worker.feed(...spawned('extra'))).toBe(false);
  expect(worker.ids()).toEqual(range(128).map((id) => `codex-agent:${id}`));
  expect(worker.feed(turnCompleted('0'), turnCompleted(primary))).toBe(true);
  recordExit(worker.generation);
  expect(worker.status()).toMatchObject({
    status: 'ended',
    tasks: [],
    generation: { turn: { id: 'turn-1', status: 'interrupted' } },
  });
  expect(worker.history().at(-1)).toBe('session-ended unexpected-exit admission-failed');
  expect(JSON.stringify(worker.status())).not.toContain('extra');
});

test('commands are admitted by their size, and an ending makes room', async () => {
  const bytes = JSON.stringify({ id: 'codex-command:primary:0', thread: primary, description: 'sleep 9' }).length + 256;
  const worker = attach(await createSharedSandbox(`liveCommandBytes=${bytes * 2}`));
  expect(worker.feed(commandStarted(primary, '0'), commandStarted(primary, '1'), commandStarted(primary, '1'))).toBe(
    true,
  );
  expect(worker.feed(commandCompleted(primary, '0'))).toBe(true);
  expect(worker.feed(commandStarted(primary, '2', 'sleep é'))).toBe(false);
  expect(worker.ids()).toEqual(['codex-command:primary:1']);
});

test('the last 128 commands and 256 turns are remembered, and no live child makes way for them', async () => {
  const worker = attach(await createSharedSandbox());
  worker.feed(...spawned('live'), ...range(129).map((id) => commandCompleted(primary, id)));
  worker.feed(...range(257).flatMap((id) => [...spawned(id), turnCompleted(id)]));
  worker.feed(commandStarted(primary, '1'), ...spawned('1'));
  expect(worker.ids()).toEqual(['codex-agent:live']);
  worker.feed(commandStarted(primary, '0'), ...spawned('0'));
  expect(worker.ids()).toEqual(['codex-agent:live', 'codex-agent:0', 'codex-command:primary:0']);
});

test('a session seen only through hooks goes on, and reports the overflow', async () => {
  const sandbox = await createSharedSandbox('liveSubagents=1');
  const claude = createCaller(sandbox);
  await claude.prompt();
  for (const id of ['a', 'b']) await claude.send('SubagentStart', { agent_id: id, agent_type: 'Explore' });
  expect(await runStatus(sandbox)).toMatchObject({
    status: 'monitoring',
    overflow: true,
    turnOpen: true,
    tasks: [{ id: 'claude-agent:a' }],
  });
});
