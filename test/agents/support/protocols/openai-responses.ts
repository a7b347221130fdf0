import type { Protocol, Reply } from '../model.ts';
import { formatNamedEvents, readUserTexts } from './wire.ts';

export const openaiResponses: Protocol = {
  path: /^\/v1\/responses$/,
  // The interactive UI asks for a session's title as structured output.
  isAside: ({ text }) => text?.format?.schema?.properties?.title !== undefined,
  readPrompts: ({ input }) => readUserTexts(input),
  encode: (reply) =>
    formatNamedEvents([
      { type: 'response.output_item.done', item: toItem(reply) },
      {
        type: 'response.completed',
        response: { id: `resp_${reply.id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
      },
    ]),
};

function toItem(reply: Reply) {
  if ('text' in reply) {
    const content = [{ type: 'output_text', text: reply.text }];
    return { type: 'message', role: 'assistant', id: `msg_${reply.id}`, content };
  }
  const { input, ...tool } = reply.call;
  const call = { call_id: `call_${reply.id}`, ...tool };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...call, input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}
