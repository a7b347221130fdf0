import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { spliceDistantEdits } from '../../../../src/git/backup/splice-edits.ts';

const splice = (...texts) => spliceDistantEdits(...texts.map((text) => Buffer.from(text)))?.toString();
const block = (...words) =>
  fc.array(fc.constantFrom(...words)).map((lines) => lines.map((line) => `${line}\n`).join(''));

test('edits above and below an unchanged passage both land, in either order', async () => {
  const [top, bottom, middle] = [block('a', 'b', ''), block('c', 'd', ''), 'one\ntwo\nthree\n'];
  const property = fc.property(top, top, bottom, bottom, (oldTop, newTop, oldBottom, newBottom) => {
    fc.pre(oldTop !== newTop && oldBottom !== newBottom);
    const [base, upper, lower] = [
      oldTop + middle + oldBottom,
      newTop + middle + oldBottom,
      oldTop + middle + newBottom,
    ];
    expect(splice(base, upper, lower)).toBe(newTop + middle + newBottom);
    expect(splice(base, lower, upper)).toBe(newTop + middle + newBottom);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['the same line', 'a b\n', 'A b\n', 'a B\n'],
  ['neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n'],
  ['one addition to repeated lines, made by both', 'a\nx\nx\nx\n', 'a\nx\nx\nx\nx\n', 'A\nx\nx\nx\nx\n'],
  ['binary content', 'a\n\0\n\nb\n', 'A\n\0\n\nb\n', 'a\n\0\n\nB\n'],
])('it leaves %s to git', (_, base, one, other) => {
  expect(splice(base, one, other)).toBeUndefined();
});
