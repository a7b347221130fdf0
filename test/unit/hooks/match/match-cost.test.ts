import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateMatchSteps } from '../../../../src/hooks/match/match-cost.ts';

test.each(['^(a+)+$', '(?:a|a)*b', '(a{1,9}){9}b', '(.*)\\1x', '(?<all>.*)\\k<all>x'])('%s has no bound', (pattern) => {
  expect(estimateMatchSteps(pattern, 1)).toBe(Number.POSITIVE_INFINITY);
});

test('the usual rules are cheap on a command, and dear on a file', () => {
  for (const pattern of ['AKIA[A-Z0-9]{16}', 'DROP\\s+TABLE', '(password|token)=']) {
    expect(estimateMatchSteps(pattern, 80)).toBeLessThan(1e7);
    expect(estimateMatchSteps(pattern, 100_000)).toBeGreaterThan(1e9);
  }
});

// Each piece is a run of `a` with the lengths that it can take.
const upTo = (least, most) => Array.from({ length: most - least + 1 }, (_, index) => least + index);
const pieces = {
  a: [1],
  'a{2}': [2],
  'a?': [0, 1],
  '(a|aa|a)': [1, 2, 1],
  '(?:a|a)?': [1, 1, 0],
  'a*': upTo(0, 12),
  'a+?': upTo(1, 12),
  '[a]{1,5}': upTo(1, 5),
  'a{2,}': upTo(2, 12),
};

test('it is never below the number of ways that a failing search tries', async () => {
  const countTries = ([piece, ...rest], left) =>
    piece === undefined
      ? 1
      : pieces[piece].filter((taken) => taken <= left).reduce((sum, taken) => sum + countTries(rest, left - taken), 1);
  const patterns = fc.array(fc.constantFrom(...Object.keys(pieces)), { maxLength: 7 });
  await fc.assert(
    fc.property(patterns, fc.nat(12), (pattern, length) => {
      const tries = upTo(0, length).reduce((sum, left) => sum + countTries(pattern, left), 0);
      expect(estimateMatchSteps(`${pattern.join('')}b`, length)).toBeGreaterThanOrEqual(tries);
    }),
    { seed: 1 },
  );
});
