import type { Protocol } from '../model.ts';

export const geminiContent: Protocol = {
  path: /^\/v1beta\/models\/.+:streamGenerateContent$/,
  readPrompts: ({ contents }) =>
    contents.filter(({ role }) => role === 'user').flatMap(({ parts }) => parts.flatMap(({ text }) => text ?? [])),
  encode(reply, { tools }) {
    const content = { role: 'model', parts: [toPart(reply, tools)] };
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return `data: ${JSON.stringify({ candidates: [{ content, finishReason: 'STOP' }], usageMetadata })}\n\n`;
  },
};

function toPart(reply, tools = []) {
  if ('call' in reply) return { functionCall: { name: reply.call.name, args: reply.call.input } };
  // A subagent has this tool, and can end its turn in no other way.
  const isSubagent = tools.some(({ functionDeclarations }) =>
    functionDeclarations?.some(({ name }) => name === 'complete_task'),
  );
  return isSubagent
    ? { functionCall: { name: 'complete_task', args: { result: { response: reply.text } } } }
    : { text: reply.text };
}
