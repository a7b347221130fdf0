// What every worker gets on stdin: one JSON header line, then the payload's bytes unchanged.
import { parseJsonObject } from '../system/json.ts';
import { limit, MiB } from '../system/limits.ts';
import { readStdin } from '../system/stdio.ts';

export interface Handoff {
  kind: string;
  payload: Buffer;
  /** How the agent was launched, which only the parent can see; `unreplayable` when it was too large to pass. */
  context?: unknown;
}

const version = 1;

export function payloadLimit(): number {
  return limit('payloadBytes', 32 * MiB);
}

export function encodeHeader({ kind, payload, context }: Handoff): string {
  if (payload.length > payloadLimit()) throw new Error('the payload is over the limit of 32 MiB');
  const render = (value: unknown): string => JSON.stringify({ version, kind, length: payload.length, context: value });
  const header = render(context);
  return `${Buffer.byteLength(header) <= headerLimit() ? header : render('unreplayable')}\n`;
}

/** Reads a worker's stdin. Its errors quote nothing from the input, since they are logged. */
export function readHandoff(): Handoff {
  const { bytes, overLimit } = readStdin(headerLimit() + 1 + payloadLimit());
  const lineEnd = bytes.subarray(0, headerLimit() + 1).indexOf('\n');
  const header = lineEnd < 0 ? undefined : parseJsonObject(bytes.toString('utf8', 0, lineEnd));
  if (header?.version !== version || typeof header.kind !== 'string') throw new Error('bad handoff header');
  const payload = bytes.subarray(lineEnd + 1);
  if (overLimit || payload.length > payloadLimit()) throw new Error('the payload is over the limit of 32 MiB');
  if (payload.length !== header.length) {
    throw new Error(`the handoff announced ${Number(header.length)} payload bytes and held ${payload.length}`);
  }
  return { kind: header.kind, payload, context: header.context };
}

function headerLimit(): number {
  return limit('headerBytes', MiB);
}
