import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { setHookGroups } from '../../../../src/providers/shared/hook-groups.ts';
import { createPlannedFiles } from '../../../../src/system/edit/planned-files.ts';

const path = '/nonexistent/settings.json';
const natives = ['Stop', 'PreToolUse', 'SessionEnd'];
const ours = (native) => ({
  native,
  handler: { command: `/bin/sh -c 'ah=x' agenthooks run --provider p --event ${native}` },
});
const theirGroup = fc.record({ hooks: fc.array(fc.record({ command: fc.string() }), { maxLength: 2 }) });
const hooks = fc.dictionary(fc.constantFrom(...natives, 'Other'), fc.array(theirGroup, { maxLength: 2 }));
const settings = fc.record(
  { before: fc.constantFrom(1, 'é,]', [], {}), hooks, after: fc.string() },
  { requiredKeys: [] },
);
const gap = fc.constantFrom('', '', ' ', '\n', '\n    ', '\r\n\t', ' /* a, } */ ', ' // b, ]\n');

/** The same JSON, with white space and comments between any two tokens. */
const scatter = (value, gaps) =>
  JSON.stringify(value)
    .match(/"(?:\\.|[^"\\])*"|[^"]/g)
    .map((token, index) => token + gaps[index % gaps.length])
    .join('');

test('whatever the layout, entries go in beside the others, and come out leaving the same bytes', async () => {
  const steps = fc.array(fc.subarray(natives, { minLength: 1 }), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(settings, fc.array(gap, { minLength: 1 }), steps, (value, gaps, wantedInTurn) => {
      const original = scatter(value, gaps);
      const files = createPlannedFiles(() => ({}));
      files.edit(path, () => original);
      for (const wanted of wantedInTurn) {
        setHookGroups(files, path, wanted.map(ours), true);
        const added = wanted.map((native) => [
          native,
          [...(value.hooks?.[native] ?? []), { hooks: [ours(native).handler] }],
        ]);
        expect(parse(files.read(path))).toEqual({ ...value, hooks: { ...value.hooks, ...Object.fromEntries(added) } });
      }
      setHookGroups(files, path, [], true);
      expect(files.read(path)).toBe(original);
    }),
    { seed: 1, numRuns: 500 },
  );
});
