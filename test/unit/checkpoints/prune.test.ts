import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { pruneCheckpoints } from '../../../src/checkpoints/prune.ts';
import { releaseCheckpoint } from '../../../src/checkpoints/save.ts';
import { createStore, setLimits } from './support.ts';

const passHours = (hours) => vi.setSystemTime(Date.now() + hours * 3_600_000);
const megabytes = (count) => ({ a: randomBytes(count * 1_000_000) });
afterEach(() => vi.useRealTimers());

test('a checkpoint lasts seven days from its last save or its release, and keeps what it shares', () => {
  const { save, ids, all, workspace } = createStore();
  const pinned = save({ a: 'pinned' }, { keeping: 'pinned' });
  const renewed = save({ a: 'shared' });
  save({ a: 'shared', b: 'old' });
  passHours(7 * 24 - 1);
  save({ a: 'shared' });
  expect(ids()).toHaveLength(3);
  passHours(2);
  pruneCheckpoints();
  expect(all()).toMatchObject([{ id: renewed.id, files: [{ content: 'shared' }] }, { id: pinned.id }]);
  releaseCheckpoint(workspace, pinned.id);
  passHours(7 * 24 - 1);
  pruneCheckpoints();
  expect(ids()).toEqual([pinned.id]);
  passHours(2);
  pruneCheckpoints();
  expect(ids()).toEqual([]);
});

test('a clone evicts its own oldest first, and those of the last hour last', () => {
  const { save, ids, addClone, state } = createStore();
  setLimits({ checkpointStoreBytes: 3_500_000 });
  const add = (saveIn = save) => {
    passHours(0.01);
    return saveIn(megabytes(1)).id;
  };
  const [others, , second] = [add(addClone('other').save), add(), add()];
  passHours(2);
  const third = add();
  expect(ids()).toEqual([third, second, others]);
  const [fourth, fifth] = [add(), add()];
  expect(ids()).toEqual([fifth, fourth, third]);
  expect([add(), fifth, fourth]).toEqual(ids());
  expect(statSync(join(state, 'checkpoints/checkpoints.db')).size).toBeLessThan(3_500_000);
});

test('one that could never fit evicts no other, and goes an hour after its release', () => {
  const { save, ids, workspace } = createStore();
  setLimits({ checkpointStoreBytes: 2_500_000 });
  const small = save(megabytes(1));
  const huge = save(megabytes(3), { keeping: 'pinned' });
  passHours(2);
  pruneCheckpoints();
  releaseCheckpoint(workspace, huge.id);
  pruneCheckpoints();
  expect(ids()).toEqual([huge.id, small.id]);
  passHours(2);
  pruneCheckpoints();
  expect(ids()).toEqual([small.id]);
});
