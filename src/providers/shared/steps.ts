// The lines by which a dispatch's log tells what an agent does.
import { readStrings } from './fields.ts';

export interface CallWording {
  /** The name of the shell tool. */
  shell: string;
  keys: readonly string[];
}

/** The step for a tool call: `$ npm test`, or `Read src/a.ts`. Its subject is the first of `keys` that the input has. */
export function describeCall(name: string | undefined, input: unknown, { shell, keys }: CallWording): string {
  const [subject = ''] = readStrings(input, ...keys);
  return `${name === shell ? '$' : name} ${subject}`;
}

/** The step for a request to the model that failed and will be made again. */
export function describeRetry(...cause: unknown[]): string {
  return `retrying after ${cause.filter(Boolean).join(' ') || 'an error'}`;
}
