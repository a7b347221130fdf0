/** Parses JSON, and gives undefined for any other text. The parser's error is dropped, since it quotes the text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** As `parseJson`, where only an object or an array will do. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  const value = parseJson(text);
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : undefined;
}

/** The strings in a JSON value, in order, except below a key that `skips` matches. It takes any depth of nesting. */
export function listStrings(value: unknown, skips?: RegExp): string[] {
  const strings: string[] = [];
  for (const pending = [value]; pending.length > 0; ) {
    const next = pending.pop();
    if (typeof next === 'string') strings.push(next);
    else for (const [key, inner] of Object.entries(Object(next)).reverse()) if (!skips?.test(key)) pending.push(inner);
  }
  return strings;
}

/** A copy of a JSON value, in the same shape, with each string replaced. */
export function mapStrings<Value>(value: Value, replace: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'string' ? replace(each) : each)));
}
