// What a scripted model can do, in no provider's terms. Paths are relative to the session's directory, or absolute.

export type ToolStep =
  | { kind: 'shell'; command: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; before: string; after: string }
  | { kind: 'read'; path: string }
  | { kind: 'mcp'; server: string; tool: string; input: object }
  | { kind: 'subagent'; prompt: string; script: Script }
  | { kind: 'native'; call: ToolCall };
export type Step = ToolStep | { kind: 'say'; text: string } | { kind: 'refuse'; status: number };

/** One entry answers one request. A function is called when its request arrives, and holds the turn until it returns. */
export type Script = (Step | ((request: ModelRequest) => Step | Promise<Step>))[];

/** `text` is every string in `body`, unescaped. `prompts` are the texts of its user messages, without tool results. */
export type ModelRequest = { body: unknown; headers: object; text: string; prompts: string[] };

/** A call of one of an agent's own tools. Only a free-form tool takes a string. */
export type ToolCall = { name: string; namespace?: string; input: object | string };

export const shell = (command): Step => ({ kind: 'shell', command });
export const write = (path, content): Step => ({ kind: 'write', path, content });
/** `before` and `after` are whole lines. Claude edits only a file that it has read or written. */
export const edit = (path, before, after): Step => ({ kind: 'edit', path, before, after });
export const read = (path): Step => ({ kind: 'read', path });
export const mcp = (server, tool, input = {}): Step => ({ kind: 'mcp', server, tool, input });
/** The child runs in the background and follows its own script. */
export const subagent = (prompt, script: Script = []): Step => ({ kind: 'subagent', prompt, script });
export const native = (call: ToolCall): Step => ({ kind: 'native', call });
/** Ends the turn. */
export const say = (text): Step => ({ kind: 'say', text });
/** Answers with this HTTP status, and asks for no pause before a retry. */
export const refuse = (status): Step => ({ kind: 'refuse', status });

/** Put `step` in a script: the model stalls there, `reached` resolves, and `release(next)` answers with `next`. */
export function hold() {
  const arrival = Promise.withResolvers<ModelRequest>();
  const answer = Promise.withResolvers<Step>();
  return {
    step: (request: ModelRequest) => {
      arrival.resolve(request);
      return answer.promise;
    },
    reached: arrival.promise,
    release: (next = say('done')) => answer.resolve(next),
  };
}
