import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waitUntil } from '../support/waiting.ts';
import { createReviewSandbox, source } from './support.ts';

test('a branch that takes a change during its review waits for that review, so it is not repeated and its fix counts', async () => {
  const box = await createReviewSandbox();
  box.steer('hold', '');
  await box.startCommit('Bug', { 'a.ts': source({ 2: 'high bug early' }) });
  await box.asked(1);
  await box.git('switch', '-qc', 'fixed');
  await box.startCommit('Fix', { 'a.ts': source() });
  await box.git('switch', '-qc', 'picked', 'origin/main');
  await box.run('git', ['cherry-pick', '-x', 'main']);
  await box.git('switch', '-qc', 'unrelated', 'origin/main');
  await box.startCommit('Other', { 'b.ts': '1\n' });
  await box.asked(2);
  for (const id of ['agent-2', 'agent-3'])
    await waitUntil(async () => (await box.agenthooks(['job', 'output', id])).stdout.includes('Waiting for agent-1'));
  box.steer('hold');
  await box.settled();
  expect([box.prompts().length, (await box.findings('--all')).length]).toEqual([3, 1]);
  for (const [branch, titles] of Object.entries({ main: ['early'], fixed: [], picked: ['early'] })) {
    await box.git('switch', '-q', branch);
    expect(await box.titles(), branch).toEqual(titles);
  }
});

test('a finding that another branch has fixed follows a squash without that fix, and not one with it', async () => {
  const box = await createReviewSandbox();
  await box.git('switch', '-qc', 'feature');
  await box.commit('Bugs', { 'a.ts': source({ 2: 'high bug replaced' }), 'b.ts': source({ 2: 'high bug guarded' }) });
  box.steer('answer', '{"findings": [], "resolved": ["f-1", "f-2"]}');
  await box.commit('Fixes', { 'a.ts': source(), 'b.ts': `guard\n${source({ 2: 'high bug guarded' })}` });
  box.steer('answer', 'PASS');
  for (const [squashed, titles] of Object.entries({ feature: [], 'feature~1': ['replaced'] })) {
    await box.git('switch', '-q', '--detach', 'main');
    await box.git('merge', '-q', '--squash', squashed);
    await box.commit('Squashed', { 'c.ts': '1\n' });
    expect(await box.titles(), squashed).toEqual(titles);
  }
});

test('a first commit, a detached HEAD, a tag and a commit that only another remote has are all held back', async () => {
  const box = await createReviewSandbox({ use: ['open-findings'] });
  await box.git('checkout', '-q', '--orphan', 'fresh');
  await box.commit('First', { 'a.ts': source({ 2: 'high bug root' }) });
  await box.git('switch', '-q', '--detach');
  await box.git('branch', '-qD', 'fresh');
  await box.commit('Loose', { 'b.ts': source({ 2: 'high bug loose' }) });
  await box.git('tag', '-am', 'One', 'v1');
  await box.git('init', '-q', '--bare', join(box.base, 'backup.git'));
  await box.git('remote', 'add', 'backup', join(box.base, 'backup.git'));
  await box.git('push', '-q', '--no-verify', 'backup', 'HEAD:refs/heads/saved');
  for (const ref of ['v1', 'HEAD:refs/heads/new'])
    expect(await box.push([ref]), ref).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/root.*loose/s) });
});
