import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { releaseCheckpoint, saveCheckpoint } from '../../../src/checkpoints/save.ts';
import { takeOverShelf } from '../../../src/checkpoints/shelf.ts';
import { createStore, setLimits } from './support.ts';

test('files, symlinks and given bytes are saved exactly, for their owner alone', () => {
  const { root, state, workspace, write, all } = createStore();
  const large = randomBytes(2_500_000);
  write('large', large);
  write('empty', '');
  symlinkSync('/nowhere', join(root, 'link'));
  const files = [
    ...['large', 'empty', 'link'].map((path) => ({ path, source: join(root, path) })),
    { path: 'large', source: { bytes: Buffer.from('staged'), mode: 0o100755 }, version: 'staged' },
  ];
  const { id } = saveCheckpoint(workspace, { reason: 'why', keeping: 'whole', files, isDurable: true });
  expect(all()).toMatchObject([{ id, reason: 'why', root, pinned: false }]);
  expect(all()[0].files).toMatchObject([
    { path: 'large', content: large.toString('latin1') },
    { path: 'empty', content: '' },
    { path: 'link', content: '/nowhere', mode: 0o120000 },
    { path: 'large', content: 'staged', mode: 0o755, version: 'staged' },
  ]);
  for (const name of ['', ...readdirSync(state, { recursive: true })])
    expect(statSync(join(state, name)).mode & 0o077, name).toBe(0);
});

test('no files make no checkpoint, and a repeated one is refused', () => {
  const { save, state } = createStore();
  expect(save({})).toBeUndefined();
  const file = { path: 'a', source: { bytes: Buffer.from('a'), mode: 0o644 } };
  expect(() => save({}, { files: [file, file] })).toThrow('cannot hold a twice');
  expect(existsSync(state)).toBe(false);
});

test('a content is stored once, and an unchanged checkpoint is reused', () => {
  const { save, ids, state } = createStore();
  const content = randomBytes(3_000_000);
  const first = save({ a: content });
  const second = save({ a: content, b: content });
  expect(save({ a: content }).id).toBe(first.id);
  expect(ids().sort()).toEqual([first.id, second.id].sort());
  const folder = join(state, 'checkpoints');
  expect(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)).toBeLessThan(3_500_000);
});

test('contents with the same checksum stay apart', () => {
  const { save, all } = createStore();
  save({ a: 'plumless', b: 'buckeroo' });
  expect(all()[0].files.map(({ content }) => content)).toEqual(['plumless', 'buckeroo']);
});

test('a release leaves the pin of an earlier save, however often it is repeated', () => {
  const { save, all, workspace } = createStore();
  const pinned = () => all().flatMap(({ id, pinned }) => (pinned ? id : []));
  const earlier = save({ a: 'work' }, { keeping: 'pinned' });
  expect(save({ a: 'work' }).id).toBe(earlier.id);
  const later = save({ a: 'work' }, { keeping: 'pinned' });
  releaseCheckpoint(workspace, later.id);
  releaseCheckpoint(workspace, later.id);
  expect(pinned()).toEqual([earlier.id]);
  expect(save({ a: 'work' }, { keeping: 'pinned' }).id).toBe(later.id);
  expect(pinned()).toHaveLength(2);
});

test('only a limited checkpoint leaves files out, the last ones first, and names them', () => {
  const { save, all } = createStore();
  setLimits({ checkpointFileBytes: 5, checkpointBytes: 8, checkpointFiles: 3 });
  const contents = { a: '12345', large: '123456', b: '1234', c: '1', d: '', e: '' };
  expect(save(contents, { keeping: 'limited' }).leftOut).toEqual([
    { path: 'large', why: 'too-large' },
    { path: 'b', why: 'checkpoint-full' },
    { path: 'e', why: 'checkpoint-full' },
  ]);
  expect(all()[0].files.map(({ path }) => path)).toEqual(['a', 'c', 'd']);
  for (const keeping of ['whole', 'pinned']) expect(save(contents, { keeping }).leftOut).toEqual([]);
  expect(all()[0].files).toHaveLength(6);
});

test('what cannot be read fails a whole checkpoint, and is named by a limited one', () => {
  const { save, root, ids } = createStore();
  mkdirSync(join(root, 'folder'));
  const files = ['gone', 'folder'].map((path) => ({ path, source: join(root, path) }));
  expect(() => save({}, { files })).toThrow('cannot save a checkpoint of gone');
  expect(ids()).toEqual([]);
  expect(save({}, { files, keeping: 'limited' }).leftOut).toEqual([{ path: 'folder', why: 'unreadable' }]);
});

test('without a usable state, checkpoints wait on the shelf, and are taken over with their ids and pins', () => {
  const { save, all, root, state, workspace } = createStore();
  writeFileSync(state, '');
  const kept = save({ a: 'kept' }, { keeping: 'pinned', isDurable: true });
  const released = save({ a: 'released' }, { keeping: 'pinned' });
  releaseCheckpoint(workspace, released.id);
  const expected = (isShelved) => [
    { id: released.id, pinned: false, isShelved, files: [{ content: 'released' }] },
    { id: kept.id, pinned: true, isShelved, files: [{ content: 'kept' }] },
  ];
  takeOverShelf(workspace);
  expect(all()).toMatchObject(expected(true));
  rmSync(state);
  takeOverShelf(workspace);
  expect(all()).toMatchObject(expected(false));
  expect(readdirSync(join(root, '.git/agenthooks'))).toEqual([]);
});

test('with no room anywhere, the error names both places', () => {
  const { save, state, write } = createStore();
  writeFileSync(state, '');
  write('.git/agenthooks', '');
  expect(() => save({ a: 'work' })).toThrow(/^cannot save a checkpoint\. .*checkpoints\.db: .*shelf\.db: /);
});
