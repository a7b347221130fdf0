import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createLineRenderer } from '../../../src/jobs/render-lines.ts';
import { selectOutput } from '../../../src/jobs/select-output.ts';

const anyText = fc.string({ unit: fc.oneof(fc.constantFrom('\n', 'é', '€', '😀'), fc.constantFrom(...'abc ')) });

test('reads of any size add up to the log, in whole characters', async () => {
  const property = fc.property(anyText, fc.integer({ min: 4, max: 12 }), fc.boolean(), (text, size, filters) => {
    const log = Buffer.from(text);
    let shown = '';
    for (let cursor = 0; cursor < log.length; ) {
      const bytes = log.subarray(cursor, cursor + size);
      const window = { bytes, isFull: bytes.length === size, isLast: cursor + size >= log.length };
      const read = selectOutput(window, filters ? /^/ : undefined);
      expect(read.consumed).toBeGreaterThan(0);
      cursor += read.consumed;
      shown += read.text;
    }
    expect(shown.replaceAll('\n', '')).toBe(text.replaceAll('\n', ''));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('lines are rendered whole, however the bytes arrive', async () => {
  const property = fc.property(anyText, fc.integer({ min: 1, max: 7 }), (text, size) => {
    const written = [];
    const renderer = createLineRenderer(
      (line) => `<${line}>`,
      (line) => written.push(line),
    );
    const bytes = Buffer.from(`${text}.`);
    for (let start = 0; start < bytes.length; start += size) renderer.append(bytes.subarray(start, start + size));
    renderer.end();
    expect(written).toEqual(`${text}.`.split('\n').map((line) => `<${line}>\n`));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
