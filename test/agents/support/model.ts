import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type ModelRequest, type Script, say, type ToolCall, type ToolStep } from './steps.ts';

export type Reply = { id: string } & ({ text: string } | { call: ToolCall });

/** A wire protocol. Requests to any path but `path` get a 404 and use up no step. */
export type Protocol = {
  path: RegExp;
  /** The request is no part of the conversation. It gets a fixed text, is not recorded and uses up no step. */
  isAside?(body): boolean;
  readPrompts(body): string[];
  /** The server-sent events of one answer. */
  encode(reply: Reply, body): string;
};

/** Serves a scripted model on loopback until the test ends. Once a script has run out, the model says "done". */
export async function startModel(protocol: Protocol, toToolCall: (step: ToolStep) => ToolCall) {
  const requests: ModelRequest[] = [];
  const mainScript: Script = [];
  const scriptsByPrompt = new Map<string, Script>();
  const errors: unknown[] = [];
  const scriptFor = (prompt: string, script: Script) => void scriptsByPrompt.set(prompt, [...script]);

  const findScript = ({ prompts }: ModelRequest) =>
    [...scriptsByPrompt].findLast(([prompt]) => prompts.some((text) => text.includes(prompt)))?.[1] ?? mainScript;

  const answer = async (body, headers) => {
    if (protocol.isAside?.(body)) return protocol.encode({ id: 'aside', text: 'An aside' }, body);
    const request = { body, headers, text: listStrings(body).join('\n'), prompts: protocol.readPrompts(body) };
    const id = `scripted_${requests.push(request)}`;
    const entry = findScript(request).shift() ?? say('done');
    const step = typeof entry === 'function' ? await entry(request) : entry;
    if (step.kind === 'refuse') return step.status;
    if (step.kind === 'subagent') scriptFor(step.prompt, step.script);
    return protocol.encode(step.kind === 'say' ? { id, text: step.text } : { id, call: toToolCall(step) }, body);
  };

  const server = createServer(async (incoming, response) => {
    if (!protocol.path.test(incoming.url.split('?')[0])) return response.writeHead(404).end();
    try {
      const events = await answer(await json(incoming), incoming.headers);
      if (typeof events === 'string')
        return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events);
      const body = JSON.stringify({ error: { code: events, message: `Refused with ${events}` } });
      response.writeHead(events, { 'content-type': 'application/json', 'retry-after': '0' }).end(body);
    } catch (error) {
      if (incoming.complete) errors.push(error);
      // Agents retry a 500, but not a 400.
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    if (errors.length > 0) throw errors[0];
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** Appends steps to the main script. */
    script: (script: Script) => void mainScript.push(...script),
    /** Gives a script of its own to the conversation that has `prompt` in a user message. */
    scriptFor,
    /** All requests as text. That includes the model's own tool calls, which agents send back. */
    seen: () => requests.map(({ text }) => text).join('\n'),
    /** How often `text` occurs in the last request, which holds the whole conversation. */
    count: (text: string) => (requests.at(-1)?.text ?? '').split(text).length - 1,
  };
}

function listStrings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listStrings) : [];
}
