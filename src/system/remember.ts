import { KiB } from './limits.ts';

const longestText = 64 * KiB;

/** Keeps a pure function's latest results, since the warm worker asks for the same ones on every call. */
export function remember<Result>(count: number, compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const result = results.get(text) ?? compute(text);
    if (results.size > count) results.clear();
    if (text.length <= longestText) results.set(text, result);
    return result;
  };
}
