// Reads fields of JSON from an agent, whose shape cannot be relied on.

/** The non-empty strings that a value has under these keys. */
export function readStrings(value: unknown, ...keys: string[]): string[] {
  const fields = keys.map((key) => (value as Record<string, unknown> | null | undefined)?.[key]);
  return fields.filter((field): field is string => typeof field === 'string' && field !== '');
}

/** The value at a path of keys, if there is one. */
export function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], value);
}
