import { once } from 'node:events';
import { mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createRelay } from '../relay/support/relay.ts';
import { contextOf } from '../support/agent-events.ts';
import { waitUntil } from '../support/waiting.ts';
import { asAgent, createReviewSandbox, source } from './support.ts';

/** A Claude session between turns. `frames` gathers what is sent to wake it. */
async function createIdleAuthor(box) {
  const path = join(box.base, 'inbox.sock');
  const frames = [];
  const inbox = createServer(async (connection) => frames.push(await json(connection)));
  await once(inbox.listen(path), 'listening');
  onTestFinished(() => void inbox.close());
  const author = box.createAuthor();
  await author.start({ env: { ...asAgent().env, CLAUDE_CODE_MESSAGING_SOCKET: path } });
  return { author, frames };
}

test('an idle session is woken once the next review is over, with only what that left open', async () => {
  const box = await createReviewSandbox();
  const relay = createRelay(box);
  const { author, frames } = await createIdleAuthor(box);
  box.steer('hold', '');
  await box.startCommit('Two bugs', { 'a.ts': source({ 2: 'high bug gone', 8: 'high bug left' }) }, asAgent());
  await box.asked(1);
  await box.startCommit('One fix', { 'a.ts': source({ 8: 'high bug left' }) }, asAgent());
  box.steer('hold');
  await waitUntil(() => frames.length > 0);
  const { content } = frames[0].message;
  expect(content.match(/^f-\d.*/gm)).toEqual(['f-2 (high) a.ts:8: left']);
  expect(await author.prompt(content)).toEqual({});
  expect(await relay.status()).toMatchObject({ delivered: true });
});

test('an idle session is woken for three rounds, and the fourth waits for the person', async () => {
  const box = await createReviewSandbox();
  const { author, frames } = await createIdleAuthor(box);
  for (const round of [1, 2, 3]) {
    await box.startCommit(`Round ${round}`, { 'a.ts': source({ 2: `medium bug nit ${round}` }) }, asAgent());
    await waitUntil(() => frames.length === round);
    await author.prompt(frames.at(-1).message.content);
    await author.stop();
  }
  await box.commit('Round 4', { 'a.ts': source({ 2: 'medium bug nit 4' }) }, asAgent());
  expect(frames).toHaveLength(3);
  expect(contextOf(await author.prompt())).toContain('nit 4');
});

test('a finding that is reset away is withdrawn, and is sent when its change is committed again', async () => {
  const box = await createReviewSandbox();
  const author = box.createAuthor();
  await author.prompt();
  await box.commit('Add', { 'a.ts': source({ 2: 'high bug adrift' }) }, asAgent());
  await box.git('reset', '-q', '--soft', 'HEAD~1');
  expect(await author.hear()).toBeUndefined();
  expect(await box.json(['relay', 'status', 'msg-1'])).toMatchObject({ reason: 'findings-closed', pending: false });
  await box.commit('Add again', {}, asAgent());
  expect(await author.hear()).toMatch(/f-1.*"Add again"/s);
  expect(box.prompts()).toHaveLength(1);
});

test("a rebase where the state cannot be written is followed and reviewed by the session's next hook", async () => {
  const box = await createReviewSandbox({ files: { 'a.ts': source() } });
  const author = box.createAuthor();
  await box.git('switch', '-qc', 'feature');
  await box.commit('Add', { 'a.ts': source({ 2: 'high bug kept' }) }, asAgent());
  await box.git('switch', '-q', 'main');
  box.write('a.ts', source({ 2: 'upstream' }));
  await box.commitAll();
  await box.rewrite(['rebase', 'main', 'feature']);
  box.write('a.ts', source({ 2: 'critical bug kept' }));
  await box.git('add', '-A');

  const database = join(box.state, 'state.db');
  renameSync(database, `${database}.aside`);
  mkdirSync(database);
  const { stderr } = await box.run('git', ['rebase', '--continue'], asAgent());
  rmdirSync(database);
  renameSync(`${database}.aside`, database);
  expect(stderr).toContain("review will be started by the session's next hook");
  await author.shell('ls');
  await box.settled();
  expect([box.prompts().length, await box.findings()]).toMatchObject([2, [{ id: 'f-1', commit: await box.head() }]]);
});
