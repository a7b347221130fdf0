import { usageError } from '../../system/errors.ts';

// cac turns any value that looks like a number into one, so a file named `007` or an id such as `1e3` would change.
// A NUL, which no real argument can hold, hides such values from it. Commands convert their own numbers.
const shield = '\0';

export function shieldText(args: readonly string[]): string[] {
  return args.map((arg) => {
    const [, flag = '', value = arg] = /^(--[\w-]+=)(.*)$/s.exec(arg) ?? [];
    const wouldChange = !Number.isNaN(Number(value)) || value === 'true' || value === 'false' || value === '-';
    // A prompt may start with a dash, as a list does. No flag has white space in it.
    return wouldChange || (flag === '' && /^-\S*\s/.test(value)) ? `${flag}${shield}${value}` : arg;
  });
}

export function restoreText<Value>(value: Value): Value {
  if (typeof value === 'string') return value.replace(shield, '') as Value;
  if (Array.isArray(value)) return value.map(restoreText) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, restoreText(inner)])) as Value;
}

export function parseCount(option: string, value: unknown): number {
  if (!/^\d+$/.test(String(value))) throw usageError(`${option} expects a whole number, and got "${value}".`);
  if (Number.isSafeInteger(Number(value))) return Number(value);
  throw usageError(`${option} expects at most ${Number.MAX_SAFE_INTEGER}, and got ${value}.`);
}
