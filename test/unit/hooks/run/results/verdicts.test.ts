import { expect, test } from 'vitest';
import { mergeVerdicts, parseVerdict } from '../../../../../src/hooks/run/results/verdicts.ts';

test.each([
  ['', {}],
  [' \n', {}],
  ['null', {}],
  ['{"decision":null,"reason":null,"output":null}', {}],
  ['{"decision":"ask","reason":"Sure?"}\n', { decision: 'ask', reason: 'Sure?' }],
  ['{"input":{"a":1},"output":[0]}', { input: { a: 1 }, output: [0] }],
])('%j is the verdict %j', (text, verdict) => {
  expect(parseVerdict(text)).toStrictEqual(verdict);
});

test.each([
  ['{"decision":"block"}', 'decision: expected "allow", "ask" or "deny"'],
  ['{"reason":1}', 'reason: expected text'],
  ['{"input":"ls"}', 'input: expected an object'],
  ['{"systemMessage":"x"}', 'expected an object with only'],
  ['[]', 'expected an object with only'],
  ['fine', 'JSON'],
])('%j is no verdict: %s', (text, cause) => {
  expect(() => parseVerdict(text)).toThrow(cause);
});

test.each([
  [[], undefined],
  [[undefined, 'allow'], 'allow'],
  [['allow', 'ask'], 'ask'],
  [['ask', 'deny', 'allow'], 'deny'],
])('of %j, in either order, %s stands with its own reason', (decisions, decision) => {
  const verdicts = decisions.map((each) => ({ decision: each, reason: `why ${each}` }));
  for (const order of [verdicts, verdicts.toReversed()])
    expect(mergeVerdicts(order)).toEqual({ decision, reason: decision && `why ${decision}` });
});

test('texts add up, without blanks or repeats', () => {
  const verdicts = ['a', ' ', 'b', 'a'].map((text) => ({
    decision: 'deny',
    reason: text,
    context: text,
    message: text,
  }));
  expect(mergeVerdicts(verdicts)).toEqual({ decision: 'deny', reason: 'a\n\nb', context: 'a\n\nb', message: 'a\nb' });
});

test('the last replacement stands, even an empty one', () => {
  const verdicts = [{ input: { a: 1 }, output: 'first' }, { input: { b: 2 } }, { output: '' }, {}];
  expect(mergeVerdicts(verdicts)).toEqual({ input: { b: 2 }, output: '' });
});
