import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  showControls,
  showControlsInOutput,
  showControlsInPainted,
  toSafeJson,
} from '../../../src/system/control-characters.ts';

test('no control character is left, and JSON keeps its value', async () => {
  const unit = fc.constantFrom('a', '\x1b', '[', '31m', 'K', ']8;', '\x07', '\r', '\n', '\x9b', '\x7f', '\u202e');
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 30 }), async (text) => {
      for (const shown of [showControls(text), showControlsInOutput(text, false), toSafeJson(text)])
        expect(shown).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
      expect(JSON.parse(toSafeJson(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

test("a tool's colours stay on a terminal, and of our own lines only our colours", () => {
  expect(showControlsInOutput('\x1b[01;31m\x1b[Kbad\r\x1b[m\n1%\r2%\x1b[2J', true)).toBe(
    '\x1b[01;31mbad\x1b[m\n1%\n2%\\x1b[2J',
  );
  expect(showControlsInPainted('\x1b[32m✓\x1b[39m \x1b[8mhidden')).toBe('\x1b[32m✓\x1b[39m \\x1b[8mhidden');
});
