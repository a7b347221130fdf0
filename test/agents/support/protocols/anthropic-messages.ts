import type { Protocol } from '../model.ts';
import { formatNamedEvents, readUserTexts } from './wire.ts';

export const anthropicMessages: Protocol = {
  path: /^\/v1\/messages$/,
  // The interactive UI asks for a session's title in a request that offers no tools.
  isAside: ({ tools }) => !tools?.length,
  readPrompts: ({ messages }) => readUserTexts(messages),
  encode(step, { model, tools }) {
    // Held to a schema, a model gives its JSON through a tool.
    const isStructured =
      'text' in step && step.text.startsWith('{') && tools?.some(({ name }) => name === 'StructuredOutput');
    const reply = isStructured
      ? { id: step.id, call: { name: 'StructuredOutput', input: JSON.parse(step.text) } }
      : step;
    const usage = { input_tokens: 1, output_tokens: 1 };
    const { block, delta, stopReason } = 'call' in reply ? describeCall(reply) : describeText(reply);
    const message = { id: `msg_${reply.id}`, type: 'message', role: 'assistant', model, content: [], usage };
    return formatNamedEvents([
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: stopReason }, usage },
      { type: 'message_stop' },
    ]);
  },
};

function describeCall({ id, call }) {
  return {
    block: { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
    stopReason: 'tool_use',
  };
}

function describeText({ text }) {
  return { block: { type: 'text', text: '' }, delta: { type: 'text_delta', text }, stopReason: 'end_turn' };
}
