import { expect, test } from 'vitest';
import { resultToVerdict } from '../../../../../src/hooks/agent/reply/result-verdict.ts';

const judge = ({ hook, ...result }, event = 'pre-tool', continued = false) =>
  resultToVerdict({ verdict: {}, output: '', ...result, hook: { name: 'lint', run: 'x', ...hook } }, event, continued);

const crash = { status: 'crashed', cause: 'exit 127', output: 'not found\n' };
const account = '[agenthooks] lint gave no answer (exit 127).\nnot found';
const blocked = { decision: 'deny', reason: account, message: account };

test.each([
  ['a pass is no opinion', { status: 'passed', output: 'fine' }, {}],
  [
    'a failure denies with its output, without colours',
    { status: 'failed', cause: 'exit 1', output: '\x1b[31mbad\x1b[0m\n' },
    { decision: 'deny', reason: '[agenthooks] lint failed (exit 1):\nbad' },
  ],
  ['a silent failure denies', { status: 'failed' }, { decision: 'deny', reason: '[agenthooks] lint failed.' }],
  [
    "a hook's own reason replaces its output",
    { status: 'failed', output: 'noise', verdict: { reason: 'No.', context: 'More.' } },
    { decision: 'deny', reason: '[agenthooks] lint: No.', context: 'More.' },
  ],
  [
    'an ask without a reason gets one',
    { status: 'passed', verdict: { decision: 'ask' } },
    { decision: 'ask', reason: '[agenthooks] lint: Please confirm.' },
  ],
  ['a crash tells the person', crash, { message: account }],
  ['a cancelled run tells the person', { ...crash, status: 'cancelled' }, { message: account }],
  ['a crash denies under onError: block', { ...crash, hook: { onError: 'block' } }, blocked],
])('%s', (_, result, verdict) => {
  expect(judge(result)).toEqual(verdict);
});

test.each([
  ['session-start', {}, { context: 'on main' }],
  ['prompt', {}, { context: 'on main' }],
  ['prompt', { output: 'json' }, {}],
  ['prompt', { run: undefined, module: 'hook.ts' }, {}],
  ['stop', {}, {}],
])('on %s, the output of a pass with %j gives %j', (event, hook, verdict) => {
  expect(judge({ status: 'passed', output: 'on main\n', hook }, event)).toEqual(verdict);
});

test.each([
  { event: 'post-tool', verdict: { message: account, context: account } },
  { event: 'stop', verdict: blocked },
  { event: 'stop', continued: true, verdict: { message: account } },
  { event: 'stop', onError: 'allow', verdict: { message: account } },
])('missing dependencies on $event (continued: $continued, onError: $onError)', (row) => {
  const result = { ...crash, lacksDependencies: true, hook: { onError: row.onError } };
  expect(judge(result, row.event, row.continued)).toEqual(row.verdict);
});

test('a long output keeps its two ends, within what providers show', () => {
  const { reason } = judge({ status: 'failed', output: `first\n${'line\n'.repeat(10_000)}last` });
  expect(reason).toMatch(/first.*left out.*last$/s);
  expect(reason.length).toBeLessThan(10_000);
});
