import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dropExamples } from '../../../src/config/drop-examples.ts';
import { parseConfig } from '../support/config.ts';

const hook = (...lines) => `hooks:\n  check:\n${lines.map((line) => `    ${line}\n`).join('')}`;
const some = 'examples: {denies: [x]}';

test.each([
  [hook('on: stop', 'run: x', some), /:5: hooks.check.examples: this hook judges no command, path or prompt/],
  [hook('on: pre-commit', 'run: npm test', some), /:5: .*judges no command/],
  [hook('on: pre-tool', 'tool: mcp:db/*', 'deny: x', some), /:6: .*judges no command/],
  [hook('on: pre-shell', 'agent: codex', 'prompt: x', some), /:6: .*a background hook stops nothing/],
  [hook('on: prompt', 'context: x', some), /:5: .*"context" stops nothing/],
  [hook('on: post-edit', 'run: x {files}', 'fix: true', some), /:6: .*a fixer/],
  [
    hook('on: prompt', 'deny: x', 'examples:', '  denies:', '    - x', '    - read: x'),
    /:8: .*no read. Expected prompt/,
  ],
  [hook('on: prompt', 'deny: x', 'examples: {deny: [x]}'), /:5: .*Did you mean "denies"/],
  [hook('on: prompt', 'deny: x', 'examples: {denies: [{fix: x}]}'), /:5: .*Put it in quotes|:5: .*unknown key/],
  [hook('on: pre-shell', 'examples: {denies: &bad [rm]}', 'command: *bad', 'deny: x'), /:4: .*another key depends/],
])('examples that make no sense are an error with its line: %#', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

test.each([
  'hooks:\n  examples:\n    on: stop\n    run: x\n',
  hook('on: stop', 'run: |', '  examples: a', '  b'),
  hook('on: stop', 'run: x', 'env:', '  examples: a'),
  'x-mine:\n  a:\n    examples: b\nhooks:\n  check: {on: prompt,\n    examples: {denies: x}, deny: y}\n',
])('what only looks like examples, or shares their line, stays under approval: %#', (text) => {
  expect(dropExamples(text)).toBe(text);
  expect(() => parseConfig(text)).not.toThrow();
});

test('a hook that is named only for its examples is no change', () => {
  const entry = '  protect-hooks:\n    examples:\n      denies: x\n';
  const use = 'use: protect-hooks\n';
  expect(dropExamples(`${use}\nhooks:\n${entry}`)).toBe(use);
  expect(dropExamples(`${use}${hook('on: stop', 'run: x')}\n${entry}`)).toBe(use + hook('on: stop', 'run: x'));
});

test('wherever examples are put in a hook, the text without them and the layer are as before', async () => {
  const keys = [
    ['on: pre-shell'],
    ['run: |', '  examples: no', '', '  true'],
    ['env:', '  examples: no'],
    ['timeout: 5'],
  ];
  const block = fc.constantFrom(
    [some],
    ['examples: # mine', '  denies:', '  - a', '', '# later', '  allows: b', '  # done'],
    ['examples:', '  denies:', '    - |', '      cat <<E', '', '      E'],
    ['examples: {', '  denies: ["a: b"] }'],
  );
  const layout = fc.record({
    step: fc.constantFrom(' ', '  ', '    '),
    end: fc.constantFrom('', '\n', '\n\n# end\nmcp: true\n'),
  });
  await fc.assert(
    fc.property(
      fc.shuffledSubarray(keys, { minLength: 4 }),
      fc.nat(4),
      block,
      layout,
      (order, at, added, { step, end }) => {
        const render = (entries) =>
          `hooks:\n${step}check:\n${entries
            .flat()
            .map((line) => line && step + step + line)
            .join('\n')}${end}`;
        const [before, after] = [render(order), render(order.toSpliced(at, 0, added))];
        expect(dropExamples(after)).toBe(before);
        expect(parseConfig(after)).toEqual(parseConfig(before));
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});
