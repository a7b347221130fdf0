/** The candidate that a mistyped word most likely meant. Case and separators count for nothing. */
export function suggest(word: string, candidates: readonly string[]): string | undefined {
  const typed = squash(word);
  const [best] = candidates
    .map((candidate) => ({ candidate, distance: editDistance(typed, squash(candidate)) }))
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(1, Math.floor(typed.length / 3)) ? best.candidate : undefined;
}

/** The sentence that ends a message about a mistyped word, with its leading space. Empty if nothing is close. */
export function offerSuggestion(word: string, candidates: readonly string[]): string {
  const meant = suggest(word, candidates);
  return meant ? ` Did you mean "${meant}"?` : '';
}

function squash(word: string): string {
  return word
    .slice(0, 64)
    .toLowerCase()
    .replace(/[-_\s]/g, '');
}

/** How many edits turn one word into the other. A swap of two adjacent letters counts as one. */
function editDistance(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number): number => (i < 0 || j < 0 ? Math.max(i, j) + 1 : (rows[i]?.[j] ?? 0));
  for (let i = 0; i < a.length; i++) {
    const row: number[] = [];
    rows.push(row);
    for (let j = 0; j < b.length; j++) {
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? at(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i] !== b[j]), swap));
    }
  }
  return at(a.length - 1, b.length - 1);
}
