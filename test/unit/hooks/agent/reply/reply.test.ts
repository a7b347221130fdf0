import { expect, test } from 'vitest';
import { renderReply } from '../../../../../src/hooks/agent/reply/reply.ts';
import { findProvider } from '../../../../../src/providers/table.ts';

test.each([
  ['claude', 'Stop', {}, '{}\n', ''],
  ['kimi', 'Stop', { context: undefined }, '', ''],
  ['claude', 'Stop', { message: 'Note.' }, '{"systemMessage":"Note."}\n', ''],
  ['claude', undefined, { message: 'Note.' }, '{"systemMessage":"Note."}\n', ''],
  ['cursor', 'stop', { message: 'Note.' }, '{}\n', 'Note.\n'],
  ['codex', 'Stop', { decision: 'deny', reason: '😀'.slice(0, 1) }, '{"decision":"block","reason":"\uFFFD"}\n', ''],
])('%s, on %s, given %j', (name, native, verdict, stdout, stderr) => {
  expect(renderReply(findProvider(name), verdict, native)).toEqual({ stdout, stderr });
});
