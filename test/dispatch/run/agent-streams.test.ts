// Faults that the real programs cannot be made to show, from a stand-in that replays their output.
import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../support.ts';

async function replay(agent, events) {
  const sandbox = await createDispatchSandbox({ [agent]: { command: 'sh', fixedArgs: ['-c', 'cat events'] } });
  sandbox.write(
    'events',
    events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event))).join('\n'),
  );
  return sandbox.dispatch([agent, 'x']);
}

test("Claude's error result fails the job even on exit 0", async () => {
  const { exitCode, stderr } = await replay('claude', [{ type: 'result', is_error: true, subtype: 'error_max_turns' }]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain('agent-1 failed: error_max_turns');
});

test('of several results the last is the answer, and stray lines pass through', async () => {
  const turn = (text) => [
    { type: 'assistant', message: { content: [{ type: 'text', text }] } },
    { type: 'result', result: text },
  ];
  const odd = ['{broken', { type: 'assistant', message: { content: 7 } }, { type: 'future' }];
  const { stdout } = await replay('claude', [...odd, ...turn('first'), ...turn('last')]);
  expect(stdout).toMatch(/^\{broken\n.*first\nlast$/s);
});

test('an error that Codex recovers from does not fail the job', async () => {
  const answer = { type: 'item.completed', item: { type: 'agent_message', text: 'fine' } };
  const result = await replay('codex', [
    { type: 'error', message: 'Reconnecting' },
    answer,
    { type: 'turn.completed' },
  ]);
  expect(result).toMatchObject({ exitCode: 0, stdout: '› error: Reconnecting\nfine' });
});

test("Gemini's pieces of text make one message, up to its next step", async () => {
  const pieces = (...texts) => texts.map((content) => ({ type: 'message', role: 'assistant', content, delta: true }));
  const step = { type: 'tool_use', tool_name: 'read_file', parameters: { file_path: 'a.ts' } };
  const { stdout } = await replay('gemini', [...pieces('Let me ', 'look.'), step, ...pieces('PA', 'SS')]);
  expect(stdout).toBe('Let me look.\n› read_file a.ts\nPASS');
});

test('tokens and cost are stored with the job, and shown', async () => {
  const modelUsage = {
    large: { inputTokens: 100, cacheCreationInputTokens: 300, cacheReadInputTokens: 12_000, outputTokens: 300 },
    small: { inputTokens: 5, outputTokens: 10 },
  };
  const sandbox = await createDispatchSandbox({ claude: { command: 'sh', fixedArgs: ['-c', 'cat events'] } });
  // Each result counts the whole run so far.
  const result = (cost) => JSON.stringify({ type: 'result', result: 'fine', total_cost_usd: cost, modelUsage });
  sandbox.write('events', `${result(0.01)}\n${result(0.0421)}`);
  const usage = { inputTokens: 12_405, cachedTokens: 12_000, outputTokens: 310, costUsd: 0.0421 };
  expect((await sandbox.dispatchJson(['claude', 'x'])).usage).toEqual(usage);
  for (const args of [['list'], ['output', 'agent-1'], ['wait', 'agent-1']])
    expect((await sandbox.agenthooks(['job', ...args])).stdout).toContain('12,405 tokens in, 310 out, $0.04');
  expect((await sandbox.dispatchJson(['script', 'echo hello'])).usage).toBeNull();
});
