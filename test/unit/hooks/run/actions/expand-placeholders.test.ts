import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandPlaceholders } from '../../../../../src/hooks/run/actions/expand-placeholders.ts';
import { splitIntoBatches } from '../../../../../src/hooks/run/actions/run-batches.ts';

const runExpanded = (source, value) => {
  const { script, variables } = expandPlaceholders(source);
  const env = Object.fromEntries([...variables.values()].map((name) => [name, value]));
  return execFileSync('/bin/sh', ['-c', script, 'hook', value], {
    env: { ...env, PATH: '/usr/bin:/bin' },
    encoding: 'utf8',
  });
};

test('a value arrives as the same text, in any quoting', async () => {
  const templates = [
    'printf %s @',
    'printf %s "@"',
    "printf %s '@'",
    'printf %s "$(printf %s @)"',
    'printf %s "$(printf %s "@")"',
    'printf %s "`printf %s @`"',
    "# it's a comment\nprintf %s @",
    "cat >/dev/null <<'END'\nit's\nEND\nprintf %s @",
    'printf %s "$(cat <<END\n@\nEND\n)"',
    ': \\\' "\'"; printf %s @',
  ];
  const value = fc
    .array(fc.constantFrom(...'a \'"\\$`;*?\né', '$(echo x)', '{files}'), { minLength: 1 })
    .map((parts) => `${parts.join('')}.`);
  await fc.assert(
    fc.property(
      fc.constantFrom(...templates),
      fc.constantFrom('{files}', '{branch}', '{1}'),
      value,
      (template, placeholder, text) => {
        expect(runExpanded(template.replace('@', placeholder), text)).toBe(text);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  'echo ${HOME} ${files} ${1}',
  "awk '{print}'",
  "grep -E '^[0-9]{3}-.{2}(a){1}'",
  'echo {a,b} {file} \\{files}',
])('%s is left alone', (source) => expect(expandPlaceholders(source).script).toBe(source));

test('batches hold each file once, in order, within the size limit', () => {
  const files = Array.from({ length: 20_000 }, (_, index) => `dossier-é/${index}.ts`);
  const batches = splitIntoBatches(files);
  expect(batches.flat()).toEqual(files);
  expect(Math.max(...batches.map((batch) => Buffer.byteLength(batch.join(' '))))).toBeLessThan(96 * 1024);
});
