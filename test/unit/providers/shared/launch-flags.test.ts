import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLaunchFlags } from '../../../../src/providers/shared/launch-flags.ts';

const read = (args, isExact = true) =>
  readLaunchFlags({ executable: 'agent', args, isExact }, { '-c': 'one', '--config': 'one' });

test('a value comes back unchanged from every form', async () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
    const value = `a=${text}`;
    const flags = read(['-c', value, `-c${value}`, `-c=${value}`, '--config', value, `--config=${value}`]);
    expect(flags.map((flag) => flag[1])).toEqual(Array(5).fill(value));
  });
  await fc.assert(property, { seed: 1 });
});

test('where the bounds of arguments are lost, words of a prompt are never taken for flags', () => {
  expect(read('exec explain -c a=1'.split(' '), false)).toBeUndefined();
  expect(read('exec explain this'.split(' '), false)).toEqual([]);
});
