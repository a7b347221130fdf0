// The real tools define the right answer: each order is also run without us.

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshot } from '../../support/git.ts';
import { sweep } from '../../support/sweep.ts';
import { areInstalled, createSharedRepository, otherTools } from './other-tools.ts';

const names = Object.keys(otherTools);
const permute = (items) =>
  items.length <= 1
    ? [items]
    : items.flatMap((item, i) => permute(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));

const withOneTool = names.flatMap((tool) => [
  ['us', tool],
  [tool, 'us'],
  ['us', tool, 'us', tool],
  [tool, tool, 'us', 'us', tool],
]);
const withTwoTools = names.flatMap((a, i) => names.slice(i + 1).flatMap((b) => permute(['us', a, b])));
const withAll = permute(['us', ...names]);
const sample = (orders, numRuns) => fc.sample(fc.constantFrom(...orders), { seed: 1, numRuns });
// All of them take the better part of an hour.
const orders = process.env.AGENTHOOKS_TEST_EVERY_ORDER
  ? [...withOneTool, ...withTwoTools, ...withTwoTools.map((order) => [...order, ...order]), ...withAll]
  : [
      ...withOneTool,
      ...(await sample(withTwoTools, 8)).map((order) => [...order, ...order]),
      ...(await sample(withAll, 4)),
    ];
const quickOrders = [
  ['us', 'lefthook'],
  ['husky', 'us'],
  ['prek', 'us', 'git-lfs'],
];
const chosen = sweep({ whole: orders, quick: quickOrders });

async function play(order, configured) {
  const repo = await createSharedRepository(configured);
  const [failed, said] = [[], []];
  for (const name of order) {
    const { exitCode, all } = await repo.setUp(name);
    if (exitCode !== 0 && name !== 'git-lfs') failed.push(name);
    if (name === 'us') said.push(all);
  }
  if (order.includes('us')) said.push((await repo.agenthooks(['status'])).stderr);
  const [commit, push] = [await repo.commit(), await repo.push()];
  return { repo, failed, said: said.join('\n'), commit, push };
}

test.for(chosen.filter(areInstalled).map((order) => ({ order, title: order.join(', ') })))(
  'no hook is lost or doubled: $title',
  async ({ order }) => {
    const alone = await play(
      order.filter((name) => name !== 'us'),
      order,
    );
    const together = await play(order, order);
    expect(alone.failed).toEqual(expect.arrayContaining(together.failed));
    for (const step of ['commit', 'push']) {
      const { exitCode, output, ran } = together[step];
      // pre-commit and prek break each other, with or without us.
      if (alone[step].exitCode === 0) expect(exitCode, output).toBe(0);
      if (together.commit.exitCode !== 0) continue;
      expect(ran, step).toEqual([...new Set(ran)]);
      expect(ran, step).toEqual(expect.arrayContaining(['us', ...alone[step].ran]));
    }
    if (!together.commit.ran.includes('own')) expect(together.said).toMatch(/hooks\/pre-commit\b.*To (keep|run both)/);
    if (order.includes('git-lfs') && together.commit.exitCode === 0) expect(together.repo.hasUploaded()).toBe(true);
    expect((await together.repo.agenthooks(['doctor'])).exitCode).toBe(0);

    await together.repo.agenthooks(['uninstall']);
    const left = Object.values(snapshot(together.repo.path('.git/hooks')));
    expect(left.filter(({ content }) => content?.includes('agenthooks'))).toEqual([]);
    expect((await together.repo.commit()).ran).not.toContain('us');
  },
);
