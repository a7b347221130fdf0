import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runInOrder, splitAtLastFixer } from '../../../../src/hooks/run/schedule/order.ts';
import { compileHooks } from '../../support/config.ts';

const hookShape = fc.record({
  rank: fc.nat(),
  fix: fc.boolean(),
  interactive: fc.boolean(),
  links: fc.array(fc.nat(6), { maxLength: 2 }),
  ticks: fc.nat(9),
});

test('every hook runs once, after those that it names, and alone if it fixes or asks', async () => {
  const property = fc.asyncProperty(fc.array(hookShape, { minLength: 1, maxLength: 7 }), async (shapes) => {
    const entries = shapes.map(({ rank, fix, interactive, links }, index) => {
      const earlier = links.filter((link) => shapes[link]?.rank < rank).map((link) => `h${link}`);
      return [
        `h${index}`,
        { on: 'pre-commit', run: 'x', fix, interactive, ...(earlier.length > 0 && { waitFor: earlier }) },
      ];
    });
    const hooks = compileHooks(Object.fromEntries(entries));
    const [running, ended] = [new Set(), []];
    const run = async ({ hook }) => {
      expect(ended).toEqual(expect.arrayContaining(hook.waitFor ?? []));
      running.add(hook);
      if (running.size > 1) expect([...running].filter(({ fix, interactive }) => fix || interactive)).toEqual([]);
      for (let tick = shapes[hooks.indexOf(hook)].ticks; tick >= 0; tick--) await null;
      running.delete(hook);
      ended.push(hook.name);
    };
    for (const half of splitAtLastFixer(hooks.map((hook) => ({ hook })))) await runInOrder(half, run);
    expect(ended.toSorted()).toEqual(hooks.map(({ name }) => name));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a cycle between files that were approved apart does not hang', async () => {
  const ran = [];
  const link = (name, other) => ({
    hook: { name, layer: 'local', predecessors: { [`repository:${other}`]: 'must-pass' } },
  });
  await runInOrder([link('a', 'b'), link('b', 'a')], async ({ hook }) => void ran.push(hook.name));
  expect(ran).toEqual(['a', 'b']);
});
