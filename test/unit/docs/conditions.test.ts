import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fileKinds, languages } from '../../../src/config/file-types.ts';
import { parseConfig } from '../support/config.ts';

const page = readFileSync('docs/conditions.md', 'utf8');

test('the page on conditions has a valid example of each key', () => {
  const hooks = [...page.matchAll(/^```yaml\n(.*?)^```/gms)].flatMap(([, text]) =>
    Object.values(parseConfig(text).hooks),
  );
  const keys = ['branch', 'by', 'if', 'skipIn', 'types', 'except', 'after', 'waitFor', 'interactive', 'verbose'];
  expect(hooks.flatMap(Object.keys)).toEqual(expect.arrayContaining(keys));
});

test('it names every type', () => {
  expect([...fileKinds, ...Object.keys(languages)].filter((type) => !page.includes(`\`${type}\``))).toEqual([]);
});
