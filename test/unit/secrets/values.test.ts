import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listAssignments } from '../../../src/secrets/assignments.ts';
import { listSecrets } from '../../../src/secrets/values.ts';
import { keyLines, privateKey, token } from '../../support/secrets.ts';

const valuesOf = (text) => listSecrets('file', text).map(({ value }) => value);

test('each value is read back, however the file is written', async () => {
  const text = (characters) => fc.string({ unit: fc.constantFrom(...characters), minLength: 1 });
  const written = fc.oneof(
    text('aZ9_-+/=:@!é').map((value) => ({ value, source: value })),
    text('aZ9 #=$"\\\n').map((value) => ({ value, source: `'${value}'` })),
    text("aZ9 #='\n").map((value) => ({ value, source: `"${value}"` })),
    text('aZ9 #="\\\n').map((value) => ({ value, source: JSON.stringify(value) })),
  );
  const line = fc.record({
    start: fc.constantFrom('', 'export ', '  ', '\n# A remark\n'),
    equals: fc.constantFrom('=', ' = ', ': '),
    written,
    end: fc.constantFrom('', ' ', ' # why'),
  });
  const property = fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, newline) => {
    const file = lines.map(
      ({ start, equals, written, end }, index) => `${start}KEY_${index}${equals}${written.source}${end}`,
    );
    const read = listAssignments(file.join('\n').replaceAll('\n', newline));
    for (const [index, { written }] of lines.entries())
      expect(read).toContainEqual({ key: `KEY_${index}`, value: written.value });
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a quote that is left open hides no later line', () => {
  expect(valuesOf('A_TOKEN="first-long-value\nB_TOKEN="second-long-value"\n')).toEqual([
    'first-long-value',
    'second-long-value',
  ]);
});

test.for([
  ['DB_PASSWORD=twelve-chars', 'twelve-chars'],
  ['# OLD_KEY=still-works-today', 'still-works-today'],
  ['apiKey: "written-in-yaml"', 'written-in-yaml'],
  ['{"db":{"password":"written-in-json"}}', 'written-in-json'],
  [`ANYTHING=${token}`, token],
  ['SEED=9f8a7b6c5d4e3f2a1b0c9d8e', '9f8a7b6c5d4e3f2a1b0c9d8e'],
  ['DATABASE_URL=postgres://app:pw@db/app', 'postgres://app:pw@db/app'],
  ['DATABASE_URL=postgres://app:the-password-alone@db/app', 'the-password-alone'],
  ['9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c\n', '9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c'],
])('%# holds a secret', ([text, value]) => {
  expect(valuesOf(text)).toContain(value);
});

test.for([
  'PASSWORD=eleven-char',
  'NODE_ENV=development-local',
  'AUTH_URL=http://localhost:3000/api/auth',
  'AUTHOR=Somebody Important',
  'PRIVATE_KEY_PATH=certs/server.key',
  'GOOGLE_APPLICATION_CREDENTIALS=/home/me/google.json',
  'API_TOKEN=${OTHER_LONG_NAME}',
  'GIT_SHA=9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c9f8a7b6c',
  'BUCKET=my-app-production-2024',
])('%s holds none', (text) => {
  expect(valuesOf(text)).toEqual([]);
});

test.for([privateKey, privateKey.replaceAll('\n', '\r\n'), `KEY="${privateKey}"`, `KEY=${JSON.stringify(privateKey)}`])(
  'each line of a private key is a secret (%#)',
  (text) => {
    expect(valuesOf(text)).toEqual(expect.arrayContaining(keyLines));
    expect(listSecrets('file', text).every(({ name }) => name === 'KEY' || name === 'file')).toBe(true);
  },
);
