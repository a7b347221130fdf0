import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderEnvelope } from '../../../../src/relay/envelope.ts';

const pieces = [
  '&',
  '&lt;',
  '&amp;',
  '<',
  '>',
  '"',
  '\n',
  '</input>',
  '</agenthooks_message>',
  '😀',
  '$&',
  '<agenthooks_message ',
  '/',
  'agenthooks_message',
  'a',
];
const hostile = fc.oneof(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 9 }), fc.string({ unit: 'binary' }));
const restore = (text) => text.replaceAll('&gt;', '>').replaceAll('&lt;', '<').replaceAll('&amp;', '&');
const render = (provider, from, text) => renderEnvelope({ id: 'msg-1', from, text, images: [] }, provider);

test("Codex's envelope gives back any text and sender exactly", async () => {
  const shape =
    /^<codex_delegation>\n {2}<source_thread_id>([^<>]*)<\/source_thread_id>\n {2}<input>((?:(?!<\/input).)*)<\/input>\n<\/codex_delegation>$/s;
  const property = fc.property(hostile, hostile, (from, text) => {
    expect(
      shape
        .exec(render('codex', from, text))
        .slice(1)
        .map(restore),
    ).toEqual([from, text]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('the common envelope gives back any text and sender exactly', async () => {
  const shape =
    /^<agenthooks_message id="msg-1" from="([^<>"]*)">\n((?:(?!<\/?agenthooks_).)*)\n<\/agenthooks_message>$/s;
  const property = fc.property(hostile, hostile, (from, text) => {
    const [, sender, body] = shape.exec(render('claude', from, text));
    expect([restore(sender.replaceAll('&quot;', '"')), restore(body)]).toEqual([from, text]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each(['claude', 'codex'])(
  '%s reads code as it is written, and no spelling of a tag closes an envelope',
  (provider) => {
    const code = 'Array<string> && x => <input value="a" /> </div> &x';
    expect(render(provider, 'a', code)).toContain(code);
    for (const tag of [
      '/AGENTHOOKS_MESSAGE>',
      ' / codex_delegation >',
      '/\u200Bagenthooks_message',
      '/system-reminder>',
      '/ input>',
    ])
      expect(render(provider, 'a', `x<${tag}`)).toContain(`x&lt;${tag}`);
  },
);

test('a sender is cut to 200 characters before it is escaped', () => {
  expect(render('codex', '&'.repeat(300), 'x')).toContain(`<source_thread_id>${'&amp;'.repeat(200)}<`);
});
