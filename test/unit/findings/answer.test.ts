import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAnswer } from '../../../src/findings/answer/parse-answer.ts';
import { severities } from '../../../src/findings/answer/severity.ts';

const bug = { severity: 'high', title: 'Off by one', file: 'src/a.ts', line: 3, detail: 'It reads past the end.' };
const report = (...findings) => JSON.stringify({ findings, resolved: [] });
const fence = (text) => `\`\`\`json\n${text}\n\`\`\``;
const pass = { kind: 'read', findings: [], resolved: [] };

test.each([
  'PASS',
  '\uFEFF**Pass.**\r\n',
  '`pass`',
  'No defects found.\n\nPASS',
  'I read both files.\r\n\r\n## PASS\r\n',
  'PASS - no issues',
  'PASS\n\nNo issues found.',
  'No issues found. PASS',
  fence('PASS').replace('json', ''),
  '{"findings":[]}',
  `I found nothing.\n${fence(report())}`,
  `${fence(report())}\nThat is all.`,
  `I found nothing.\n${report()}`,
])('%j is a pass', (text) => expect(parseAnswer(text)).toEqual(pass));

test.each([
  'PASS, except that a.ts leaks a handle.',
  'PASS\nBut a.ts leaks a handle.',
  'This does not\npass the handle on.',
  'It prints:\n> PASS',
  'The test prints\n```\nPASS\n```',
  'PASS?',
  'No issues',
  'Error 429 is never retried in fetch.ts.',
  '[high] a.ts leaks',
  'Rate limit exceeded errors are never retried.',
  'Not logged in users can see the page.',
  `The stub always answers\n${fence('{"findings":[],"resolved":["f-1"]}')}\nwhich hides every defect.`,
])('%j is one medium finding', (text) => {
  const findings = [{ severity: 'medium', title: text.split('\n')[0], detail: text }];
  expect(parseAnswer(text)).toEqual({ ...pass, findings });
});

test.each([
  ['nothing', ' \n'],
  ['control characters', '\0\x07'],
  ['JSON that is cut off', report(bug).slice(0, -20)],
  ['JSON that is cut off, then PASS', `${fence(report(bug).slice(0, -20))}\nPASS`],
  ['an error', '{"error":{"message":"Incorrect API key"}}'],
  ['an error beside an empty list', '{"findings":[],"error":"no diff"}'],
  ['a rate limit', 'API Error: 429 Too Many Requests'],
  ['a rate limit in words', 'Rate limit reached for gpt-5 in organization x.'],
  ['a usage limit', "You've hit your usage limit. Try again at 3pm."],
  ['a named usage limit', 'Claude AI usage limit reached|1760000000'],
  ['a spent quota', 'You exceeded your current quota, please check your plan.'],
  ['an overloaded server', 'API Error: 529 Overloaded'],
  ['no login', 'Not logged in · Please run /login'],
  ['a refused key', 'Incorrect API key provided'],
  ['no list', '{"findings":null}'],
  ['an empty array', '[]'],
  ['entries that say nothing', report(null, 7, {})],
  ['a repeated key', `{"findings":[${JSON.stringify(bug)}],"findings":[]}`],
  ['deep nesting', `{"findings":${'['.repeat(200_000)}${']'.repeat(200_000)}}`],
  ['a huge text', `${'x'.repeat(2 ** 20)}\nPASS`],
])('%s is unreadable', (_, text) => expect(parseAnswer(text).kind).toBe('unreadable'));

test('findings outweigh a PASS or an empty report after them', () => {
  for (const ending of ['PASS', fence(report())])
    expect(parseAnswer(`Here:\n${fence(report(bug))}\n${ending}`)).toEqual({ ...pass, findings: [bug] });
});

test('a wrong field costs only itself, and no path leaves the worktree', () => {
  const read = (fields) => parseAnswer(report({ ...bug, ...fields }), '/repo').findings[0];
  expect(read({ severity: 'HIGH', line: '3-5', file: '/repo/src/a.ts' })).toEqual(bug);
  expect(read({ severity: 'dire', line: -1, file: './src/a.ts' })).toEqual({
    ...bug,
    severity: 'medium',
    line: undefined,
  });
  for (const file of ['../x', 'a/../../x', '/etc/passwd', '', null, 'a\nb'])
    expect(read({ file }).file).toBeUndefined();
  expect(read({ title: 'a\x1b[2J\nb\u202E' }).title).toBe('a[2J b');
});

test('of too many findings, the most severe are kept, and long texts are cut', () => {
  const nits = Array(500).fill({ ...bug, severity: 'low' });
  const { findings } = parseAnswer(report(...nits, { ...bug, title: 't'.repeat(999), detail: 'd'.repeat(99_999) }));
  expect([findings.length, findings[0].severity, findings[0].title.length]).toEqual([100, 'high', 200]);
  expect(findings[0].detail.length).toBeLessThanOrEqual(8000);
});

const scraps = fc.constantFrom('PASS', '\n', '```', '```json', '{', '}', '"', report(), '<a>', '&&', '\\', 'é', ' ');
const words = fc.array(scraps, { maxLength: 12 }).map((parts) => `a${parts.join('')}z`);

test('a report comes back whole in any wrapping, and no part of one is a pass', async () => {
  const finding = fc.record({ severity: fc.constantFrom(...severities), detail: words });
  const wrap = fc.constantFrom(String, fence, (json) => `Done.\n${fence(json)}`.replaceAll('\n', '\r\n'));
  const property = fc.property(finding, wrap, fc.nat(2), fc.nat(), (fields, wrap, indent, cut) => {
    const whole = { findings: [{ ...bug, ...fields }], resolved: ['f-1'] };
    const text = wrap(JSON.stringify(whole, null, indent));
    expect(parseAnswer(text)).toEqual({ kind: 'read', ...whole });
    expect(parseAnswer(text.slice(0, cut % text.length)).findings).not.toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any text or JSON gives findings that are safe to print, or is unreadable', async () => {
  const entry = fc.dictionary(
    fc.constantFrom(...Object.keys(bug)),
    fc.oneof(fc.jsonValue(), fc.string({ unit: 'binary' })),
  );
  const texts = fc.oneof(words, fc.json(), fc.string({ unit: 'binary' }), entry.map(report));
  const property = fc.property(texts, (text) => {
    const { findings } = parseAnswer(text);
    if (!text.includes(report())) expect(findings).not.toEqual([]);
    for (const { severity, title, detail } of findings ?? []) {
      expect(severities).toContain(severity);
      expect(title).toMatch(/^\P{Cc}{1,200}$/u);
      expect(detail).toMatch(/^[\P{Cc}\n\t]*$/u);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
