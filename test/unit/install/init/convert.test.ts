import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addPredecessors } from '../../../../src/config/order.ts';
import { readExportedObject } from '../../../../src/install/init/convert/lint-staged/config.ts';
import { arrange } from '../../../../src/install/init/convert/shared/order.ts';

test.each([
  `module.exports = { '**/*.js': ['a //b', "c, ]"], Dockerfile: 'd' }`,
  `// Tasks\nexport default {\n  "**/*.js": ['a //b', \`c, ]\`,], /* More */\n  Dockerfile: "d",\n};\n`,
  `const config = { '**/*.js': ['a //b', 'c, ]'], 'Dockerfile': 'd' };\nmodule.exports = config;`,
  `import type { Configuration } from 'lint-staged';\nexport default {\n'**/*.js': ['a //b', 'c, ]'], Dockerfile: 'd'\n} satisfies Configuration;`,
  `'use strict';\nconst config: Configuration = { '**/*.js': ['a //b', 'c, ]'], Dockerfile: 'd' };\nexport default config;`,
])('%j is read without being run', (code) => {
  expect(readExportedObject(code, 'a.js')).toEqual({ '**/*.js': ['a //b', 'c, ]'], Dockerfile: 'd' });
});

test.each([
  `export default { '*': () => 'tsc' }`,
  `export default { '*': \`a \${b}\` }`,
  `export default { '*': 'a' + 'b' }`,
  `export default { '*': 'it\\'s' }`,
  `export default { ...base, '*': 'a' }`,
  `const a = { '*': 'a' }; a['*'] = 'b'; export default a`,
  `export default isCi ? { '*': 'a' } : {}`,
])('%j is code', (code) => {
  expect(() => readExportedObject(code, 'a.js')).toThrow('a.js is code');
});

test('in any nest of groups, a hook waits for just those that ran before it, and needs those that could stop it', async () => {
  const { step } = fc.letrec((tie) => ({
    step: fc.oneof(
      { maxDepth: 3 },
      fc.constant('hook'),
      fc.record({
        mode: fc.constantFrom('parallel', 'sequential', 'piped'),
        steps: fc.array(tie('step'), { maxLength: 3 }),
      }),
    ),
  }));
  const keepsOrder = (shape) => {
    const expected = {};
    const build = (each, earlier) => {
      if (each === 'hook') {
        const id = `h${Object.keys(expected).length}`;
        expected[id] = earlier;
        return { id, name: id };
      }
      const start = Object.keys(expected).length;
      const need = { piped: 'must-pass', sequential: 'must-end' }[each.mode];
      const listSiblings = () =>
        Object.fromEntries(
          Object.keys(expected)
            .slice(start)
            .map((id) => [id, need]),
        );
      return {
        mode: each.mode,
        steps: each.steps.map((inner) => build(inner, { ...earlier, ...(need && listSiblings()) })),
      };
    };
    const hooks = addPredecessors(arrange(build(shape, {})).map((hook) => ({ ...hook, layer: 'repository' })));
    const withoutLayer = ({ predecessors = {} }) =>
      Object.fromEntries(Object.entries(predecessors).map(([key, need]) => [/h\d+/.exec(key)[0], need]));
    expect(Object.fromEntries(hooks.map((hook) => [hook.id, withoutLayer(hook)]))).toEqual(expected);
  };
  await fc.assert(fc.property(step, keepsOrder), { seed: 1, numRuns: 300 });
});
