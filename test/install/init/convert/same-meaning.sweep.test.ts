import { expect, test } from 'vitest';
import { sweep } from '../../../support/sweep.ts';
import { hasPeers } from '../support.ts';
import { compare } from './compare.ts';
import { huskyCases } from './husky-cases.ts';
import { lefthookCases } from './lefthook-cases.ts';

const cases = Object.entries({ ...lefthookCases, ...huskyCases });
const sample = ['a formatter, then update-index', 'piped jobs', 'a local file', 'a lone config in a subdirectory'];

test.runIf(hasPeers).for(sweep({ whole: cases, quick: cases.filter(([name]) => sample.includes(name)) }))(
  '%s',
  async ([, setup]) => {
    const { before, after, report } = await compare(setup);
    expect(before.flatMap(({ calls }) => calls)).not.toEqual([]);
    expect(after, report.config).toEqual(before);
    const left = report.leftovers.map(({ source, reason }) => `${source} ${reason}`);
    expect(left).toEqual(setup.left ? [expect.stringMatching(setup.left)] : []);
  },
);

test('at least nine in ten of the cases are held to converting whole', () => {
  expect(cases.filter(([, { left }]) => !left).length / cases.length).toBeGreaterThanOrEqual(0.9);
});
