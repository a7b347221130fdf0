import type { Protocol, Reply } from '../model.ts';
import { readUserTexts } from './wire.ts';

export const chatCompletions: Protocol = {
  path: /^\/v1\/chat\/completions$/,
  // Agents ask for a session's title in a request that offers no tools.
  isAside: ({ tools }) => !tools?.length,
  readPrompts: ({ messages }) => readUserTexts(messages),
  encode(reply, { model }) {
    const chunk = (choice) => ({ id: reply.id, object: 'chat.completion.chunk', created: 1, model, choices: [choice] });
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const chunks = [
      chunk({ index: 0, delta: { role: 'assistant', ...toDelta(reply) }, finish_reason: null }),
      { ...chunk({ index: 0, delta: {}, finish_reason: 'call' in reply ? 'tool_calls' : 'stop' }), usage },
    ];
    return [...chunks.map((each) => JSON.stringify(each)), '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
  },
};

function toDelta(reply: Reply) {
  if ('text' in reply) return { content: reply.text };
  const call = { name: reply.call.name, arguments: JSON.stringify(reply.call.input) };
  return { tool_calls: [{ index: 0, id: `call_${reply.id}`, type: 'function', function: call }] };
}
