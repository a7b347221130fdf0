const mostNamed = 5;

/** Names the first few, and counts the rest. */
export function listSome(names: readonly string[]): string {
  const more = names.length - mostNamed;
  return names.slice(0, mostNamed).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
