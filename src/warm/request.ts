// A caller sends its heading at once, and its payload when it has read it. NUL ends each field.

export interface Caller {
  args: string[];
  cwd: string;
  /** Each variable that the caller was asked for. One that it does not have is undefined. */
  variables: Map<string, string | undefined>;
}

/** A heading ends with an empty field. No other field is ever empty, so two NULs in a row can only be its end. */
export const headingEnd = '\0\0';
export const payloadEnd = '\0';

export function parseHeading(heading: Buffer): Caller {
  const [args = '', cwd = '', ...variables] = heading.toString().split('\0');
  return { args: args.split(' '), cwd, variables: new Map(variables.map(parseVariable)) };
}

function parseVariable(field: string): [string, string | undefined] {
  const split = field.indexOf('=');
  return split < 0 ? [field, undefined] : [field.slice(0, split), field.slice(split + 1)];
}
