import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller } from '../support/agent-events.ts';
import { createCheckpointSandbox } from './support.ts';

const file = (path, text = 'saved\n') => ({ path, text });

test('work that a commit hid comes back after a hard reset', async () => {
  const box = await createCheckpointSandbox();
  await box.install({ hooks: { check: { on: 'pre-commit', run: 'true' } } });
  box.write('a.txt', 'staged\n');
  await box.git('add', '-A');
  box.write('a.txt', 'staged\nunstaged\n');
  await box.git('commit', '-m.');
  await box.git('reset', '--hard');
  const listed = await box.list(['a.txt']);
  expect(listed).toMatchObject([{ files: ['a.txt'], pinned: false }]);
  expect((await box.checkpoint(['show', listed[0].id])).stdout).toContain('\n-unstaged');
  await box.checkpoint(['restore', listed[0].id]);
  expect(box.read('a.txt')).toBe('staged\nunstaged\n');
});

test('list is newest first, by file or folder, and from any directory', async () => {
  const box = await createCheckpointSandbox();
  expect((await box.checkpoint(['list'])).stdout).toBe('No checkpoints.');
  const first = await box.save([file('src/a.ts'), { ...file('src/a.ts'), version: 'staged' }]);
  const second = await box.save([file('src2/a.ts'), file('"path":"src/\x1b')], { request: { keeping: 'pinned' } });
  expect(await box.list()).toMatchObject([
    { id: second, pinned: true },
    { id: first, at: expect.any(Number), reason: 'a test', files: ['src/a.ts'], root: box.root, pinned: false },
  ]);
  box.write('src/other', '');
  for (const path of ['src', 'src/', './src/a.ts', box.path('src')]) expect(await box.listIds([path])).toEqual([first]);
  expect(await box.listIds(['a.ts'], { cwd: box.path('src') })).toEqual([first]);
  expect(await box.listIds(['.'])).toEqual([second, first]);
  expect(await box.listIds(['src/a'])).toEqual([]);
  expect((await box.checkpoint(['list'])).stdout.split('\n')[0]).toMatch(
    new RegExp(`^${second} .* a test: src2/a.ts, "path":"src/\\\\x1b \\(pinned\\)$`),
  );
  const page = await box.checkpoint(['list', '--limit', '1', '--json']);
  expect([JSON.parse(page.stdout).length, page.stderr]).toEqual([1, expect.stringContaining('raise --limit')]);
});

test('checkpoints follow a moved clone, and outlive a deleted one', async () => {
  const box = await createCheckpointSandbox();
  await box.install({ hooks: {} });
  const id = await box.save([file('a.txt')]);
  const [moved, other] = [join(box.base, 'moved'), join(box.base, 'other')];
  await box.git('init', '-q', other);
  renameSync(box.root, moved);
  expect(await box.listIds([], { cwd: moved })).toEqual([id]);
  await box.checkpoint(['restore', id], { cwd: moved });
  expect(box.read(join(moved, 'a.txt'))).toBe('saved\n');

  rmSync(moved, { recursive: true });
  expect(await box.listIds([], { cwd: other })).toEqual([]);
  expect(await box.listIds(['--all'], { cwd: box.home })).toEqual([id]);
  expect(await box.checkpoint(['restore', id], { cwd: other })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('--to <dir>'),
  });
  await box.checkpoint(['restore', id, '--to', 'new/folder'], { cwd: box.home });
  expect(box.read(join(box.home, 'new/folder/a.txt'))).toBe('saved\n');
});

test("a linked worktree's checkpoint is restored in another only once that worktree has gone", async () => {
  const box = await createCheckpointSandbox();
  await box.commitAll();
  const linked = join(box.base, 'linked');
  await box.git('worktree', 'add', '-q', linked);
  const id = await box.save([file('a.txt')], { cwd: linked });
  expect((await box.checkpoint(['list'])).stdout).toContain(`(in ${linked})`);
  expect((await box.checkpoint(['restore', id])).stderr).toContain(`was taken in ${linked}`);
  expect(box.exists('a.txt')).toBe(false);
  await box.git('worktree', 'remove', linked);
  await box.checkpoint(['restore', id]);
  expect(box.read('a.txt')).toBe('saved\n');
});

test('show prints a diff to the present, names what was left out, and leaves nothing behind', async () => {
  const box = await createCheckpointSandbox();
  box.write('same', 'saved\n');
  box.write('edited', 'present\n');
  box.write('now-a-folder/inner', 'inner\n');
  const files = [
    ...['same', 'edited', 'deleted', 'now-a-folder'].map((path) => file(path)),
    { ...file('edited', 'in the index\n'), version: 'staged' },
    file('huge', 'x'.repeat(21 * 2 ** 20)),
  ];
  const id = await box.save(files, { request: { keeping: 'limited' } });
  const { stdout, exitCode } = await box.checkpoint(['show', id]);
  expect(exitCode).toBe(0);
  expect(stdout).toContain('Left out, because it was too large: huge');
  expect(stdout).toContain('--- checkpoint/edited\n+++ now/edited\n@@ -1 +1 @@\n-saved\n+present');
  expect(stdout).toContain('--- staged/edited\n+++ now/edited\n@@ -1 +1 @@\n-in the index\n+present');
  for (const path of ['deleted', 'now-a-folder']) expect(stdout).toContain(`--- checkpoint/${path}\n+++ /dev/null`);
  expect(stdout).not.toMatch(/same|inner/);
  expect((await box.checkpoint(['show', id, 'same'])).stdout).toContain('Nothing differs');
  expect(JSON.parse((await box.checkpoint(['show', id, 'deleted', '--json'])).stdout).diff).toContain('-saved');
  expect((await box.checkpoint(['restore', id, 'huge'])).stderr).toContain('does not hold huge, which was left out');
  expect(readdirSync(join(box.state, 'scratch'))).toEqual([]);
});

test('drop erases what no other checkpoint holds', async () => {
  const box = await createCheckpointSandbox();
  const folder = dirname(box.archive);
  const isOnDisk = (text) => readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes(text));
  const shared = file('shared', `shared-text ${randomBytes(20_000).toString('hex')}`);
  const own = [file('own-name', 'own-text'), file('long', 'own-text'.repeat(300_000)), shared];
  const dropped = await box.save(own, { request: { keeping: 'pinned' } });
  const kept = await box.save([shared]);
  expect(isOnDisk('own-text')).toBe(true);
  expect((await box.checkpoint(['drop', dropped])).exitCode).toBe(0);
  expect([isOnDisk('own-text'), isOnDisk('own-name'), await box.listIds()]).toEqual([false, false, [kept]]);
  await box.checkpoint(['restore', kept]);
  expect(box.read('shared')).toBe(shared.text);
  await box.checkpoint(['drop', '--all']);
  expect([isOnDisk('shared'), await box.listIds(['--all'])]).toEqual([false, []]);
});

test('an agent drops a checkpoint only with --yes', async () => {
  const box = await createCheckpointSandbox();
  const id = await box.save([file('a')]);
  await createCaller(box, 'claude', 'agent').prompt();
  const env = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'agent' };
  expect((await box.checkpoint(['drop', '--all'], { env })).stderr).toContain("the person's decision");
  expect(await box.listIds()).toEqual([id]);
  await box.checkpoint(['drop', id, '--yes'], { env });
  expect(await box.listIds()).toEqual([]);
});

test('a hook call prunes what has aged out, and never what is pinned', async () => {
  const box = await createCheckpointSandbox();
  await box.install({ hooks: { check: { on: 'pre-commit', run: 'true' } } });
  const pinned = await box.save([file('a')], { request: { keeping: 'pinned' } });
  const ordinary = await box.save([file('b')]);
  const commit = (limits) =>
    box.run('git', ['commit', '--allow-empty', '-m.'], { env: { AGENTHOOKS_TEST_LIMITS: limits } });
  await commit('pruneIntervalMs=0');
  expect(await box.listIds()).toEqual([ordinary, pinned]);
  await commit('pruneIntervalMs=0,retentionMs=0');
  expect(await box.listIds()).toEqual([pinned]);
});

test('files that an earlier version set aside stay where they are, and list points to them', async () => {
  const box = await createCheckpointSandbox();
  const path = '.git/agenthooks/kept/2026-01-31-123/a.txt';
  box.write(path, 'old work');
  expect((await box.checkpoint(['list'])).stderr).toContain('set files aside in .git/agenthooks/kept');
  await box.checkpoint(['drop', '--all']);
  expect(box.read(path)).toBe('old work');
});

test.each([
  [['show', 'nothing'], 1, 'there is no checkpoint "nothing"'],
  [['restore', '../x'], 1, 'there is no checkpoint "../x"'],
  [['drop', "' OR 1"], 1, 'there is no checkpoint'],
  [['restore'], 2, 'checkpoint restore expects one id, and got 0'],
  [['restore', 'x', '--to', ''], 2, '--to expects a directory'],
  [['drop'], 2, 'either one id or --all'],
  [['drop', 'x', '--all'], 2, 'either one id or --all'],
  [['drop', '--all', 'x'], 2, 'either one id or --all'],
  [['list', 'a', 'b'], 2, 'at most one path'],
])('%j is refused', async (args, exitCode, message) => {
  const box = await createCheckpointSandbox();
  const id = await box.save([file('a')]);
  expect(await box.checkpoint(args)).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
  expect(await box.listIds()).toEqual([id]);
});
