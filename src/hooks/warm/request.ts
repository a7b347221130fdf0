export interface WarmRequest {
  args: string[];
  cwd: string;
  payload: Buffer;
  /** Each variable that the caller was asked for. One that it does not have is undefined. */
  variables: Map<string, string | undefined>;
}

/** NUL ends each field, and only the last field is empty. */
export function isRequestComplete(chunks: readonly Buffer[]): boolean {
  const end = Buffer.concat(chunks.slice(-2).map((chunk) => chunk.subarray(-2)));
  return end.at(-1) === 0 && end.at(-2) === 0;
}

export function parseRequest(bytes: Buffer): WarmRequest {
  const payloadStart = bytes.indexOf(0, bytes.indexOf(0) + 1) + 1;
  const payloadEnd = bytes.indexOf(0, payloadStart);
  const [args = '', cwd = ''] = bytes.toString('utf8', 0, payloadStart).split('\0');
  const variables = bytes.toString('utf8', payloadEnd).split('\0').filter(Boolean);
  return {
    args: args.split(' '),
    cwd,
    payload: bytes.subarray(payloadStart, payloadEnd),
    variables: new Map(variables.map(parseVariable)),
  };
}

function parseVariable(field: string): [string, string | undefined] {
  const split = field.indexOf('=');
  return split < 0 ? [field, undefined] : [field.slice(0, split), field.slice(split + 1)];
}
