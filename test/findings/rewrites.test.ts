import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createReviewSandbox, source } from './support.ts';

const editing = (script) => ({ env: { GIT_SEQUENCE_EDITOR: `perl -pi -e '${script}'` } });

test('a finding shows on the branches that hold its change, and is resolved on those that hold the fix', async () => {
  const box = await createReviewSandbox({ files: { 'a.ts': source() } });
  await box.git('switch', '-qc', 'feature');
  await box.commit('Bug', { 'a.ts': source({ 2: 'high bug shared' }) });
  await box.git('switch', '-qc', 'release', 'main');
  await box.commit('Other', { 'a.ts': source({ 10: 'other' }) });
  expect(await box.titles()).toEqual([]);
  await box.rewrite(['cherry-pick', 'feature']);
  expect(await box.findings()).toMatchObject([{ id: 'f-1', commit: await box.head() }]);

  await box.git('switch', '-q', 'feature');
  await box.commit('Fix', { 'a.ts': source({ 2: 'mended' }) });
  expect(await box.titles()).toEqual([]);
  await box.git('switch', '-q', 'release');
  expect(await box.titles()).toEqual(['shared']);
  await box.rewrite(['cherry-pick', 'feature'], { env: { AGENTHOOKS: '0' } });
  expect(await box.titles()).toEqual([]);
  await box.git('reset', '-q', '--hard', 'HEAD~1');
  expect(await box.titles()).toEqual(['shared']);
  expect(box.prompts()).toHaveLength(3);

  // White space alone makes another patch.
  await box.git('switch', '-qc', 'spaced', 'main');
  await box.commit('Other', { 'a.ts': source({ 10: ' other' }) });
  expect(box.prompts()).toHaveLength(4);
});

test('a finding follows a squash, however it is made', async () => {
  const box = await createReviewSandbox({ files: { 'a.ts': source() } });
  await box.git('switch', '-qc', 'feature');
  await box.commit('First', { 'a.ts': source({ 10: 'first' }) });
  await box.commit('Bug', { 'a.ts': source({ 2: 'high bug squashed', 10: 'first' }) });
  await box.commit('Last', { 'a.ts': source({ 2: 'high bug squashed', 10: 'last' }) });
  const pieces = await box.head();
  const expectOnHead = async () =>
    expect(await box.findings('--all')).toMatchObject([{ status: 'open', commit: await box.head() }]);
  await box.rewrite(['rebase', '-i', 'main'], editing('s/^pick/fixup/ if $. > 1'));
  await expectOnHead();
  expect(box.prompts()).toHaveLength(3);

  await box.git('reset', '-q', '--hard', pieces);
  await box.git('reset', '-q', '--soft', 'main');
  await box.commit('By reset', { 'b.ts': '1\n' });
  await expectOnHead();
  await box.git('switch', '-q', 'main');
  await box.git('merge', '-q', '--squash', pieces);
  await box.commit('By merge', { 'c.ts': '1\n' }, { env: { AGENTHOOKS: '0' }, args: ['--date=2020-01-01T00:00:00'] });
  await expectOnHead();
});

test("a rebase is reviewed once, for what its conflicts' resolutions changed", async () => {
  const box = await createReviewSandbox({ files: { 'a.ts': source() } });
  await box.git('switch', '-qc', 'feature');
  await box.commit('Never given', { 'z.ts': 'hooks were off\n' }, { env: { AGENTHOOKS: '0' } });
  await box.commit('Conflicting', { 'a.ts': source({ 2: 'high bug kept' }) });
  await box.commit('Clean', { 'b.ts': 'untouched\n' });
  await box.git('switch', '-q', 'main');
  box.write('a.ts', source({ 2: 'upstream' }));
  await box.commitAll();
  expect((await box.rewrite(['rebase', 'main', 'feature'])).exitCode).toBe(1);
  box.write('a.ts', source({ 2: 'critical bug kept', 3: 'high bug resolution' }));
  await box.git('add', '-A');
  await box.rewrite(['rebase', '--continue']);
  expect(box.prompts()).toHaveLength(3);
  expect(box.prompts()[2]).not.toMatch(/untouched|hooks were off/);
  const commit = await box.head('HEAD~1');
  expect(await box.findings()).toMatchObject([
    { id: 'f-1', commit },
    { title: 'resolution', commit },
  ]);
  expect((await box.json(['status'])).unreviewed).toEqual([]);
});

test.for([
  ['as its first', ['Bug', 'Kept'], 'pick'],
  ['after one that it keeps', ['Kept', 'Bug'], 'pick'],
  ['after a squash', ['Kept', 'Joined', 'Bug'], 'fixup'],
])('a commit that a rebase skips %s takes its finding along', async ([, subjects, second]) => {
  const box = await createReviewSandbox({ files: { 'a.ts': source() } });
  await box.git('switch', '-qc', 'feature');
  for (const subject of subjects)
    await box.commit(subject, subject === 'Bug' ? { 'a.ts': source({ 2: 'high bug skipped' }) } : { [subject]: '1\n' });
  await box.git('branch', 'before');
  await box.git('switch', '-q', 'main');
  box.write('a.ts', source({ 2: 'upstream' }));
  await box.commitAll();
  box.steer('answer', 'PASS');
  await box.rewrite(['rebase', '-i', 'main', 'feature'], editing(`s/^pick/${second}/ if $. == 2`));
  expect((await box.rewrite(['rebase', '--skip'])).exitCode).toBe(0);
  for (const [branch, titles] of Object.entries({ feature: [], main: [], before: ['skipped'] })) {
    await box.git('switch', '-q', branch);
    expect(await box.titles(), branch).toEqual(titles);
  }
});

test('a bug that comes back is open again, an undone amend takes its finding along, and age hides none', async () => {
  const box = await createReviewSandbox({ files: { 'a.ts': source() } });
  await box.commit('Bug', { 'a.ts': source({ 2: 'high bug returning' }) });
  await box.commit('Fix', { 'a.ts': source() });
  await box.rewrite(['revert', '--no-edit', 'HEAD']);
  expect(await box.findings()).toMatchObject([{ id: 'f-1', commit: await box.head() }]);
  await box.rewrite(['revert', '--no-edit', 'HEAD']);
  expect(await box.titles()).toEqual([]);

  await box.commit('Clean', { 'b "é"\t.ts': source() });
  await box.commit('Clean', { 'b "é"\t.ts': source({ 2: 'high bug passing' }) }, { args: ['--amend'] });
  await box.commit('Clean', { 'b "é"\t.ts': source() }, { args: ['--amend'] });
  expect(await box.titles()).toEqual([]);

  await box.commit('Old', { 'c.ts': source({ 2: 'high bug old' }) });
  await box.commit('Old', { 'c.ts': source({ 2: 'critical bug old' }) }, { args: ['--amend', '--reset-author'] });
  expect(await box.findings()).toMatchObject([{ severity: 'high', commit: await box.head() }]);
  for (const _ of [1, 2, 3]) await box.commitAll();
  expect(await box.titles({ env: { AGENTHOOKS_TEST_LIMITS: 'branchDepth=2' } })).toEqual(['old']);
});

test("a finding gets its file's real name, however the reviewer or the person spelt it, and so follows a squash", async () => {
  const box = await createReviewSandbox();
  const names = { 'b/a.ts': 'a.ts', 'c.ts:2': 'c.ts', ' d.ts': ' d.ts', 'b/e.ts': 'b/e.ts', ':*[f].ts': ':*[f].ts' };
  const latin1 = process.platform === 'linux' ? { 'g\uFFFD.ts': 'g\uFFFD.ts' } : {};
  if (process.platform === 'linux') writeFileSync(Buffer.from(`${box.root}/g\xff.ts`, 'latin1'), source());
  const spelt = Object.keys({ ...names, ...latin1 });
  const findings = spelt.map((file) => ({ title: file, file, line: file.includes(':2') ? null : 2 }));
  box.steer('answer', JSON.stringify({ findings }));
  await box.commit('Odd', Object.fromEntries([...Object.values(names), 'e.ts'].map((name) => [name, source()])));
  await box.git('reset', '-q', '--soft', 'HEAD~1');
  await box.commit('Again', { 'z.ts': '1\n' }, { env: { AGENTHOOKS: '0' } });
  expect(await box.findings()).toMatchObject(Object.values({ ...names, ...latin1 }).map((file) => ({ file, line: 2 })));
});
