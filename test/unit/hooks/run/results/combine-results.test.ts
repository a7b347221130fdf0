import { expect, test } from 'vitest';
import { applyVerdictText, combineResults } from '../../../../../src/hooks/run/results/combine-results.ts';

test.each([
  [[], 'passed', ''],
  [['passed', 'passed'], 'passed', 'passed\npassed\n'],
  [['passed', 'crashed'], 'crashed', 'crashed\n'],
  [['crashed', 'failed', 'passed'], 'failed', 'crashed\nfailed\n'],
  [['failed', 'cancelled'], 'cancelled', 'failed\ncancelled\n'],
])('runs that ended %j make one that %s', (statuses, status, output) => {
  const results = statuses.map((each) => ({ status: each, verdict: {}, output: each, cause: each }));
  expect(combineResults(results)).toMatchObject({ status, output, cause: statuses.length > 0 ? status : undefined });
});

test.each([
  ['passed', '', 'passed', {}],
  ['passed', '{"decision":"ask"}', 'passed', { decision: 'ask' }],
  ['passed', '{"decision":"deny"}', 'failed', { decision: 'deny' }],
  ['passed', 'oops', 'crashed', {}],
  ['failed', '{"decision":"allow","reason":"x"}', 'failed', { decision: 'deny', reason: 'x' }],
  ['failed', 'oops', 'failed', {}],
  ['crashed', '{"decision":"allow"}', 'crashed', {}],
  ['cancelled', '{"decision":"allow"}', 'cancelled', {}],
])('a process that %s and wrote %j has %s', (given, verdictText, status, verdict) => {
  const result = applyVerdictText({ status: given, verdict: {}, output: '', verdictText });
  expect([result.status, result.verdict]).toEqual([status, verdict]);
});

test('an answer that is no verdict is shown with the rest of the output', () => {
  expect(applyVerdictText({ status: 'passed', verdict: {}, output: 'err\n', verdictText: 'out\n' })).toMatchObject({
    output: 'out\nerr\n',
    cause: expect.stringContaining('its answer is not a verdict'),
  });
});
