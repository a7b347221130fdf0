import { expect, test } from 'vitest';
import { degradeVerdict } from '../../../../../src/hooks/agent/reply/degrade.ts';
import { providers } from '../../../../../src/providers/table.ts';

const degrade = (verdict, row, canAsk?) =>
  degradeVerdict(verdict, { title: 'Agent', events: { Native: row } }, 'Native', canAsk);
const having = (text) => expect.stringContaining(text);
const deny = { decision: 'deny', reason: 'No.' };
const ask = { decision: 'ask', reason: 'Sure?' };
const input = { command: 'safe' };

test.each([
  { wanted: { ...ask, input }, event: 'pre-tool', honours: ['ask', 'input'], verdict: { ...ask, input } },
  { wanted: { decision: 'allow' }, event: 'pre-tool', honours: ['deny'], verdict: {}, notice: 'take "allow"' },
  { wanted: { decision: 'allow', reason: 'Fine.' }, event: 'stop', honours: ['deny'], verdict: {} },
  {
    wanted: ask,
    event: 'pre-tool',
    honours: ['deny'],
    verdict: { decision: 'deny', reason: expect.stringMatching(/^Sure\?\n\n.*Agent cannot ask/) },
    notice: '"ask" counts as "deny"',
  },
  {
    wanted: { input },
    event: 'pre-tool',
    honours: ['deny'],
    verdict: { decision: 'deny', reason: having('with this input: {"command":"safe"}') },
    notice: 'the call is denied',
  },
  { wanted: { input }, event: 'stop', honours: ['deny'], verdict: {}, notice: '"input" is ignored' },
  { wanted: { ...deny, input }, event: 'pre-tool', honours: ['deny', 'input'], verdict: deny },
  {
    wanted: { output: { a: 1 } },
    event: 'post-tool',
    honours: ['context'],
    verdict: { context: '{"a":1}' },
    notice: 'added as context',
  },
  { wanted: deny, event: 'post-tool', honours: ['context'], verdict: { context: 'No.' } },
  { wanted: deny, event: 'session-start', honours: ['context'], verdict: { context: 'No.' }, notice: 'to the model' },
  { wanted: deny, event: 'notification', honours: [], verdict: { message: 'No.' }, notice: 'to you' },
  { wanted: { context: 'Mind.' }, event: 'stop', honours: [], verdict: { message: 'Mind.' }, notice: 'shown to you' },
  {
    wanted: { ...deny, context: 'Mind.' },
    event: 'stop',
    honours: ['deny'],
    verdict: { decision: 'deny', reason: 'No.\n\nMind.' },
  },
  { wanted: { context: 'Mind.' }, event: 'pre-tool', honours: [], defersContext: true, verdict: { context: 'Mind.' } },
])('$wanted, on a $event that honours $honours', ({ wanted, verdict, notice, ...row }) => {
  expect(degrade(wanted, row)).toEqual({ verdict, notices: notice ? [having(notice)] : [] });
});

test('an ask denies when nobody is there to answer', () => {
  expect(degrade(ask, { event: 'pre-tool', honours: ['deny', 'ask'] }, false).verdict.decision).toBe('deny');
});

const everyVerdict = [undefined, 'allow', 'ask', 'deny'].flatMap((decision) =>
  [{}, { input: { a: 'private-input' } }, { output: 'private-output' }].map((replacement) => ({
    ...replacement,
    decision,
    reason: decision && 'private-reason',
    context: 'private-context',
  })),
);

test.for(providers)('$name gets only what it honours, no text is lost, and no notice quotes a hook', (provider) => {
  for (const [native, { honours, defersContext }] of Object.entries(provider.events)) {
    for (const wanted of everyVerdict) {
      const { verdict, notices } = degradeVerdict(wanted, provider, native);
      const label = `${native}: ${JSON.stringify(wanted)}`;
      const parts = ['input', 'output', ...(defersContext ? [] : ['context'])];
      const used = [verdict.decision ?? [], parts.filter((part) => verdict[part] !== undefined)].flat();
      expect(honours, label).toEqual(expect.arrayContaining(used));
      const objects = wanted.decision === 'ask' || wanted.decision === 'deny';
      if (objects && honours.includes('deny')) expect(['ask', 'deny'], label).toContain(verdict.decision);
      for (const text of [wanted.context, wanted.output, objects && wanted.reason].filter(Boolean))
        expect(JSON.stringify(verdict), label).toContain(text);
      expect(notices.join(), label).not.toContain('private');
    }
  }
});
