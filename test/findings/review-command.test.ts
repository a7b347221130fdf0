import { expect, test } from 'vitest';
import { createReviewSandbox, source } from './support.ts';

test('review takes the branch since its base, or a range, and exits 1 while a finding is open', async () => {
  const box = await createReviewSandbox();
  const off = { env: { AGENTHOOKS: '0' } };
  expect(await box.agenthooks(['review'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('no commit to review'),
  });
  await box.commit('On main', { 'm.ts': source({ 2: 'high bug old' }) }, off);
  await box.git('switch', '-qc', 'feature');
  await box.commit('One', { 'a.ts': source({ 2: 'medium bug new' }) }, off);
  await box.commit('Two', { 'b.ts': '1\n' }, off);
  expect((await box.agenthooks(['review', 'HEAD~1..'])).exitCode).toBe(0);
  for (const _ of [1, 2]) expect((await box.agenthooks(['review'])).exitCode).toBe(1);
  expect(await box.findings()).toMatchObject([{ title: 'new', commit: await box.head('HEAD~1') }]);
  expect((await box.agenthooks(['review', 'nonsense'])).exitCode).toBe(2);
  await box.settled();
  expect(await box.createAuthor().prompt()).toEqual({});
});

test('review exits 1 if it leaves one of its commits unreviewed', async () => {
  const box = await createReviewSandbox();
  for (const name of ['a', 'b']) await box.commit(name, { [name]: '1\n' }, { env: { AGENTHOOKS: '0' } });
  const env = { AGENTHOOKS_TEST_LIMITS: 'reviewCommits=1' };
  expect(await box.agenthooks(['review'], { env })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/1 unreviewed commit:\n.*"a"/),
  });
  expect((await box.agenthooks(['review', '--retry'], { env })).exitCode).toBe(0);
});

test('a retry leaves no finding open that a later commit has already fixed', async () => {
  const box = await createReviewSandbox();
  box.steer('answer', 'Rate limit exceeded. Try again in 20s.');
  await box.commit('Bugs', { 'a.ts': source({ 2: 'high bug fixed' }), 'b.ts': source({ 2: 'high bug lasting' }) });
  box.steer('answer');
  await box.commit('Fix', { 'a.ts': source() });
  await box.commit('Other', { 'c.ts': '1\n' });
  const { findings, unreviewed } = await box.json(['review', '--retry']);
  expect([findings, unreviewed]).toMatchObject([[{ title: 'lasting' }], []]);
  expect(
    box
      .prompts()
      .slice(3)
      .map((prompt) => /The commit is (\w+)/.exec(prompt)[1]),
  ).toEqual([await box.head('HEAD~2'), await box.head('HEAD~1')]);
  await box.git('reset', '-q', '--hard', 'HEAD~2');
  expect(await box.titles()).toEqual(['fixed', 'lasting']);
});
