import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toDescription } from '../../../../src/sessions/children/roster.ts';

test('a description is one bounded line with no half of a character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\u001b', '😀'), maxLength: 900, size: 'max' });
  const property = fc.property(text, (original) => {
    const description = toDescription(original);
    expect(description.length).toBeLessThanOrEqual(512);
    expect(description.isWellFormed()).toBe(true);
    expect(description).not.toMatch(/^ | $| {2}|\p{Cc}/u);
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
  expect(toDescription('a'.repeat(512))).toBe('a'.repeat(512));
  expect(toDescription(`${'a'.repeat(510)}😀b`)).toBe(`${'a'.repeat(510)}…`);
});
