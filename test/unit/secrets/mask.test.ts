import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listMaskNames, listShown, maskText } from '../../../src/secrets/mask.ts';
import { createMaskingStream } from '../../../src/secrets/mask-stream.ts';
import { keyLines, maskOf, privateKey, token, tokens } from '../../support/secrets.ts';

const secrets = [
  { name: 'A', value: 'pa$$ "wörd"/long' },
  { name: 'B', value: 'overlap-middle' },
  { name: 'C', value: 'middle-and-the-end' },
];

function stream(chunks, { ends = true } = {}) {
  const written = [];
  const source = {
    listCandidates: () => secrets,
    findShown: (text) => listShown(text, secrets),
  };
  const masked = createMaskingStream(source, (bytes) => written.push(bytes));
  for (const chunk of chunks) masked.append(chunk);
  if (ends) masked.end();
  return Buffer.concat(written);
}

test.for(Object.entries({ ...tokens, 'private key': privateKey }))('a %s is masked', ([name, text]) => {
  for (const before of ['', 'KEY="', '\x1b[32m', 'a\\n'])
    expect(maskText(`${before}${text}"`)).toBe(`${before}${maskOf(name)}"`);
  expect(listMaskNames(maskText(text))).toEqual([name]);
});

test.for([
  `AK${'IA'}IOSFODNN7EXAMPLE`,
  `ghp_${'x'.repeat(36)}`,
  `ta${tokens['OpenAI key']}`,
  'npm_config_user_agent',
  `if (text.startsWith('${privateKey.split('\n')[0]}')) return;`,
])('%# is no token', (text) => {
  expect(maskText(text)).toBe(text);
});

test('a private key is masked in JSON, in a diff, and when its end is cut off', () => {
  const texts = [JSON.stringify(privateKey), privateKey.replace(/^/gm, '-'), privateKey.slice(0, -26)];
  for (const line of keyLines) expect(texts.map((text) => maskText(text)).join()).not.toContain(line);
});

test('a value is masked in JSON and in a URL, and values that overlap leave nothing between them', () => {
  const [{ value }] = secrets;
  expect(maskText(`${JSON.stringify(value)} ?q=${encodeURIComponent(value)}`, secrets)).toBe(
    `"${maskOf('A')}" ?q=${maskOf('A')}`,
  );
  expect(maskText('<overlap-middle-and-the-end>', secrets)).toBe(`<${maskOf('B')}>`);
});

test('a stream gives the same as the whole text, wherever it is cut', async () => {
  const hidden = [...secrets.map(({ value }) => value), ...Object.values(tokens), privateKey];
  const piece = fc.constantFrom(...hidden, 'overlap-middle-and-the-end', 'overlap-', 'ghp_', 'plain', 'é😀');
  const text = fc.array(fc.tuple(piece, fc.constantFrom(' ', '\n', '"'))).map((pieces) => pieces.flat().join(''));
  const property = fc.property(text, fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }), (whole, sizes) => {
    const chunks = [];
    for (let rest = Buffer.from(whole); rest.length > 0; rest = rest.subarray(chunks.at(-1).length))
      chunks.push(rest.subarray(0, sizes[chunks.length % sizes.length]));
    const masked = stream(chunks).toString();
    expect(masked).toBe(maskText(whole, secrets));
    for (const secret of hidden) expect(masked).not.toContain(secret);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('colour codes inside a secret do not hide it, wherever the stream is cut', async () => {
  const secret = fc.constantFrom(['B', 'overlap-middle'], ['GitHub token', tokens['GitHub token']]);
  const code = fc.constantFrom('\x1b[01;31m\x1b[K', '\x1b[38:5:196m', '\x1b(B\x1b[m');
  const property = fc.property(
    secret,
    code,
    fc.nat(),
    fc.integer({ min: 1, max: 9 }),
    ([name, value], color, n, size) => {
      const at = 1 + (n % (value.length - 1));
      const text = `${color}key ${color}${value.slice(0, at)}${color}${value.slice(at)}${color} end`;
      const chunks = text.match(new RegExp(`.{1,${size}}`, 'g'));
      expect(stream(chunks).toString()).toBe(`${color}key ${color}${maskOf(name)}${color} end`);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('any other bytes pass a stream unchanged', async () => {
  const property = fc.property(fc.array(fc.uint8Array()), (chunks) => {
    expect(stream(chunks.map((chunk) => Buffer.from(chunk)))).toEqual(Buffer.concat(chunks));
  });
  await fc.assert(property, { seed: 1 });
});

test('a stream holds back only what could start a secret', () => {
  const shown = (text) => stream([text], { ends: false }).toString();
  expect(['Continue? ', '50%\r', `key: ${token.slice(0, 9)}`, 'then overl'].map(shown)).toEqual([
    'Continue? ',
    '50%\r',
    'key: ',
    'then ',
  ]);
});
