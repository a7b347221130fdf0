import { linkSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snapshot } from '../support/git.ts';
import { createCheckpointSandbox } from './support.ts';

const file = (path, text = 'saved') => ({ path, text });

test.each([[[]], [['--to', 'some place']]])('restore %j only writes, and prints its own undo', async (args) => {
  const box = await createCheckpointSandbox();
  const folder = args[1] ?? '.';
  for (const [name, text] of Object.entries({ edited: 'newer', same: 'saved', unrelated: 'mine' }))
    box.write(join(folder, name), text, 0o644);
  await box.commitAll();
  const [before, git] = [snapshot(box.root), snapshot(box.path('.git'))];
  const id = await box.save(['edited', 'same', 'deep/deleted'].map((path) => file(path)));

  const { stdout } = await box.checkpoint(['restore', id, ...args]);
  expect(stdout).toContain('Restored edited\nRestored deep/deleted\n1 file already matched');
  const saved = { mode: 0o644, content: 'saved' };
  const afterUndo = { ...before, [join(folder, 'deep/deleted')]: saved };
  expect(snapshot(box.root)).toEqual({ ...afterUndo, [join(folder, 'edited')]: saved });
  expect(snapshot(box.path('.git'))).toEqual(git);

  await box.checkpoint(['restore', id, ...args]);
  expect((await box.list()).map(({ files }) => files)).toEqual([['edited'], ['edited', 'same', 'deep/deleted']]);
  await box.run('sh', ['-c', /agenthooks checkpoint restore .*/.exec(stdout)[0]], { reject: true });
  expect(snapshot(box.root)).toEqual(afterUndo);
});

test('paths choose files and folders, and --staged the version', async () => {
  const box = await createCheckpointSandbox();
  const staged = (path) => ({ path, text: 'staged', version: 'staged' });
  const id = await box.save([staged('src/a'), file('src/a'), staged('src/b'), file('src2'), file('-n'), file('007')]);
  expect((await box.checkpoint(['restore', id, 'src', 'typo'])).stderr).toContain('does not hold typo');
  expect(snapshot(box.root)).toEqual({});
  await box.checkpoint(['restore', id, 'src', '007', '--', '-n']);
  expect(Object.keys(snapshot(box.root)).sort()).toEqual(['-n', '007', 'src/a', 'src/b']);
  expect([box.read('src/a'), box.read('src/b')]).toEqual(['saved', 'staged']);
  await box.checkpoint(['restore', '--staged', id, 'a'], { cwd: box.path('src') });
  expect(box.read('src/a')).toBe('staged');
});

test('no link leads a restore outside, and nothing in its way is deleted', async () => {
  const box = await createCheckpointSandbox();
  const outside = join(box.base, 'outside');
  box.write(join(outside, 'file'), 'theirs');
  symlinkSync(outside, box.path('linked-folder'));
  symlinkSync(join(outside, 'file'), box.path('link'));
  linkSync(join(outside, 'file'), box.path('hard-link'));
  box.write('folder/inner', 'mine');
  box.write('plain', 'mine');
  const before = snapshot(outside);
  const id = await box.save([
    ...['linked-folder/file', 'link', 'hard-link', 'folder', 'plain/inner'].map((path) => file(path)),
    { path: 'saved-link', text: outside, mode: 0o120000 },
    file('saved-link/new'),
  ]);
  const { exitCode, stderr } = await box.checkpoint(['restore', id]);
  expect(exitCode).toBe(1);
  expect(stderr.split('\n')).toEqual([
    'agenthooks: cannot restore linked-folder/file: linked-folder is now a symlink.',
    'agenthooks: cannot restore folder: it is now a directory.',
    'agenthooks: cannot restore plain/inner: plain is now a file.',
    'agenthooks: cannot restore saved-link/new: saved-link is now a symlink.',
  ]);
  expect(snapshot(outside)).toEqual(before);
  expect(['link', 'hard-link', 'folder/inner', 'plain'].map(box.read)).toEqual(['saved', 'saved', 'mine', 'mine']);
  expect((await box.checkpoint(['show', id])).stdout).not.toContain('theirs');
});

test('no stored path leads a restore or a diff outside, or into .git', async () => {
  const box = await createCheckpointSandbox();
  const target = join(box.base, 'parent', 'target');
  mkdirSync(target, { recursive: true });
  const paths = ['../out', 'a/../../out', join(box.base, 'parent/out'), '.git/hooks/x', 'a/.GIT/x', '.g\u200cit/x', ''];
  const id = await box.save(paths.map((path) => file(path)));
  for (const args of [
    ['restore', id, '--to', target],
    ['show', id],
  ]) {
    const { exitCode, stderr } = await box.checkpoint(args);
    expect([exitCode, stderr.match(/leads outside the directory, or into \.git/g).length]).toEqual([1, paths.length]);
  }
  expect(readdirSync(join(box.base, 'parent'), { recursive: true })).toEqual(['target']);
});

test('saving what is overwritten never evicts the checkpoint that is being restored', async () => {
  const box = await createCheckpointSandbox();
  const id = await box.save([file('a')]);
  box.write('a', 'newer');
  await box.checkpoint(['restore', id], { env: { AGENTHOOKS_TEST_LIMITS: 'checkpointStoreBytes=1000,retentionMs=0' } });
  expect([box.read('a'), (await box.listIds()).length]).toEqual(['saved', 2]);
});
