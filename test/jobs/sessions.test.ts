import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextOf, createCaller } from '../support/agent-events.ts';
import { createJobSandbox, gate } from '../support/jobs.ts';

// Once a session has started, this process counts as its agent, and a job started from here is that session's.
async function createSessions(hooks = {}) {
  const jobs = await createJobSandbox(hooks);
  const [first, second] = ['first', 'second'].map((id) => createCaller(jobs.sandbox, 'claude', id));
  return { ...jobs, first, second };
}

test("another session's job is as unknown as one that never was", async () => {
  const { first, second, finish, job, json, list } = await createSessions();
  await first.start();
  await second.start();
  const id = await finish('echo private', '--session', 'first');
  for (const action of ['output', 'kill', 'ack']) {
    const error = { exitCode: 1, stderr: `agenthooks: unknown job "${id}".` };
    expect(await job(action, id, '--session', 'second')).toMatchObject(error);
    expect(await job(action, id)).toMatchObject(error);
  }
  expect((await job('output', 'agent-1', '--session', 'first')).stderr).toContain('unknown job "agent-1"');
  expect(await json('list', '--session', 'second')).toEqual([]);
  expect(await list()).toMatchObject([{ id, session: 'claude:first' }]);
  expect((await json('output', id, '--session', 'first')).output).toBe('private');
});

test("a repository's job is visible to conversations in that worktree only", async () => {
  const { sandbox, first, second, finish, json } = await createSessions();
  const id = await finish('echo shared');
  await first.start();
  const other = join(sandbox.base, 'other');
  await sandbox.git('worktree', 'add', '-q', other);
  await second.send('SessionStart', { source: 'startup', cwd: other }, { cwd: other });
  expect((await json('output', id, '--session', 'second')).error).toContain('unknown job');
  expect((await json('output', id, '--session', 'first')).output).toBe('shared');
});

test('a session end kills what the session started by hand, and nothing else', async () => {
  const { first, start, settled, list } = await createSessions({ slow: { on: 'prompt', async: true, run: gate() } });
  await start(gate());
  await first.prompt();
  const own = await start(gate());
  await first.send('SessionEnd', { reason: 'other' }, { args: ['--async'] });
  expect((await settled(own)).reason).toBe('its session ended');
  expect((await list()).map(({ status }) => status)).toEqual(['running', 'running', 'killed']);
});

test('clearing the conversation kills nothing, and passes the jobs to the new id', async () => {
  const { first, second, start, settled, openGate, json } = await createSessions();
  await first.start();
  const id = await start(`${gate()}; echo survived`, '--session', 'first');
  await first.send('SessionEnd', { reason: 'clear' }, { args: ['--async'] });
  await second.send('SessionStart', { source: 'clear' });
  openGate();
  await settled(id);
  expect(contextOf(await second.prompt())).toContain(`Job ${id}`);
  expect((await json('output', id, '--session', 'second')).output).toBe('survived');
});

test('the next prompt tells of each job that finished unread, once', async () => {
  const { first, second, finish, start, job } = await createSessions();
  await first.start();
  await finish('exit 4', '--session', 'first', '--label', 'tests');
  await job('output', await finish('true', '--session', 'first'), '--session', 'first');
  await start(gate(), '--session', 'first');
  expect(contextOf(await second.prompt())).toBeUndefined();
  expect(contextOf(await first.prompt())).toBe(
    '[agenthooks] Job bash-1 (tests) finished unread: failed (exit 4; no files changed). Read it with `agenthooks job output bash-1`.',
  );
  expect(contextOf(await first.prompt())).toBeUndefined();
});

test('a blocked prompt uses up no notice, and those that do not fit wait for the next', async () => {
  const { sandbox, first, finish } = await createSessions({ no: { on: 'prompt', match: 'forbidden', deny: 'No.' } });
  await first.start();
  for (const script of ['true', 'false']) await finish(script, '--session', 'first');
  await first.prompt('forbidden');
  sandbox.env.AGENTHOOKS_TEST_LIMITS = 'turnNoteCharacters=10';
  expect(contextOf(await first.prompt())).toMatch(/Job bash-1.*\n.*1 more job/);
  expect(contextOf(await first.prompt())).toContain('Job bash-2');
});

test('old jobs are pruned with their logs, unless they run or hold uncommitted changes', async () => {
  const { sandbox, first, finish, start, job, find, list } = await createSessions();
  const { log } = await find(await finish('echo nothing'));
  await job('ack', await finish('touch acknowledged'));
  const kept = [await finish('touch unseen'), await start(gate())];
  sandbox.env.AGENTHOOKS_TEST_LIMITS = 'pruneIntervalMs=0';
  await first.start();
  expect(await list()).toHaveLength(4);
  sandbox.env.AGENTHOOKS_TEST_LIMITS = 'pruneIntervalMs=0,retentionMs=0';
  await first.start();
  expect((await list()).map(({ id }) => id)).toEqual(kept);
  expect(existsSync(log)).toBe(false);
});
