import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { listFirings } from '../../../src/store/firings.ts';
import { readHookStats } from '../../../src/store/hook-stats.ts';
import { migrations } from '../../../src/store/migrations.ts';
import { wrap } from '../../../src/store/store.ts';

test("the released version's entries are sorted into the filters, and count in the stats", () => {
  using database = new DatabaseSync(':memory:');
  const store = wrap(database, new Map());
  const [released, ...later] = migrations;
  database.exec(released.join(''));
  const failed = { decision: 'deny', hooks: [{ name: 'a', status: 'failed', durationMs: 5 }], notes: [] };
  for (const [event, details] of [
    ['pre-tool', { hooks: [], notes: [] }],
    ['pre-tool', failed],
    ['post-tool', failed],
  ])
    store.run(`INSERT INTO firings VALUES (NULL, 1, 'claude', ?, '/r', 's', ?)`, event, JSON.stringify(details));
  database.exec(later.flat().join(''));
  const ids = (filter) => listFirings(store, { limit: 9, ...filter }).map(({ id }) => id);
  expect([{}, { hidesQuiet: true }, { denied: true }, { failed: true }].map(ids)).toEqual([
    [1, 2, 3],
    [2, 3],
    [2],
    [2, 3],
  ]);
  expect(readHookStats(store, '/r').hooks).toMatchObject([{ name: 'a', runs: 2, medianMs: 5 }]);
});
