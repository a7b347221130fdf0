import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { renderConfig } from '../../../../src/install/init/draft/render-config.ts';

test('any command reads back from the config as it was, whatever its comment holds', async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'a #:\n\t"\'{[*|-\\é'), minLength: 1 })
    .filter((each) => each.trim() !== '');
  const readsBack = (run, comment) => {
    const { hooks } = parse(
      renderConfig(
        [],
        [],
        [
          { name: 'a', run, comment },
          { name: 'b', run, missing: 'b' },
          { name: 'c', run },
        ],
      ),
    );
    expect(hooks).toEqual({ a: { run }, c: { run } });
  };
  await fc.assert(fc.property(text, text, readsBack), { seed: 1, numRuns: 1000 });
});
