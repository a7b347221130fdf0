import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { addHooks } from '../../../../src/install/init/draft/add-hooks.ts';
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

test.each([
  '',
  '# Only a comment\n',
  'hooks:\n',
  'hooks:\n  # Needs b.\n  # b:\n  #   run: b\n',
  'hooks: {}\nproviders: [claude] # Ours\n',
  '\uFEFFx-base: &base\r\n  on: stop\r\nhooks:\r\n  # First\r\n  a:\r\n    <<: *base\r\n    run: a\r\n',
  '{"hooks": {"a": {"run": "a"}}}',
])('a hook is added to %j, and the rest stays', (text) => {
  const read = (each) => parse(each, { merge: true });
  const result = addHooks(text, [{ name: 'new', comment: 'From x.', run: 'set -e\nx\n' }]);
  expect(read(result)).toEqual({ ...read(text), hooks: { ...read(text)?.hooks, new: { run: 'set -e\nx\n' } } });
  for (const comment of text.match(/#.*/g) ?? []) expect(result).toContain(comment);
});
