import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { migrations } from '../../src/store/migrations.ts';
import { contextOf } from '../support/agent-events.ts';
import { queryState } from '../support/database.ts';
import { asAgent, createReviewSandbox, source } from './support.ts';

test("the released database keeps its job and its waiting message, and takes the next review's findings", async () => {
  const box = await createReviewSandbox();
  const [session, now] = ['claude:session-1', Date.now()];
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(box.state, `state.db${suffix}`), { force: true });
  {
    using released = new DatabaseSync(join(box.state, 'state.db'));
    released.exec(`${migrations[0].join('')}; PRAGMA user_version = 1`);
    const insert = (table, row) =>
      released
        .prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map(() => '?')})`)
        .run(...Object.values(row));
    const { root } = box;
    insert('sessions', {
      key: session,
      provider: 'claude',
      id: 'session-1',
      root,
      cwd: root,
      startedAt: now,
      updatedAt: now,
    });
    insert('relay_targets', { session, wakeUps: 2 });
    insert('jobs', {
      ...{ kind: 'agent', label: 'review', hook: 'review', session: `repository:${root}`, target: session, cwd: root },
      ...{ details: '{"answer":"An old defect."}', cleanup: '{}', files: '[]', keeper: '{"pid":1,"started":"x"}' },
      ...{
        status: 'failed',
        reason: 'the agent reported a finding',
        createdAt: now,
        startedAt: now,
        settledAt: now,
        unread: 0,
      },
    });
    const details = JSON.stringify({
      ...{
        target: { provider: 'claude', id: 'session-1' },
        root,
        from: 'agenthooks',
        text: 'An old defect.',
        images: [],
      },
      ...{ result: { job: 'agent-1', resume: false }, fallback: true, createdAt: now },
      ...{ attempt: { status: 'skipped', reason: 'session-busy' }, outbox: { status: 'pending', at: now } },
    });
    insert('messages', { session, root, keyScope: root, open: 1, details });
  }
  const readRows = () =>
    ['jobs', 'messages', 'relay_targets'].map((table) => queryState(box.state, `SELECT * FROM ${table}`));
  const before = readRows();
  expect(await box.findings('--all')).toEqual([]);
  expect(readRows()).toMatchObject(before);
  expect(await box.jobs.find('agent-1')).toMatchObject({ status: 'failed', details: { answer: 'An old defect.' } });

  const author = box.createAuthor();
  expect(contextOf(await author.prompt())).toContain('An old defect.');
  await box.commit('Add', { 'a.ts': source({ 2: 'high bug new' }) }, asAgent());
  expect(await author.hear()).toMatch(/msg-2.*f-1 \(high\)/s);
});
