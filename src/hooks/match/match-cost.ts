/**
 * An upper bound on the steps that a backtracking search of one text takes. It errs upwards: a character that is
 * escaped, or in a class, counts as the operator that it would otherwise be.
 */
export function estimateMatchSteps(pattern: string, textLength: number): number {
  // A repeated group can take exponential time, and a back-reference repeats the work of its group.
  if (/\)[*+{]|\\[1-9k]/.test(pattern)) return Number.POSITIVE_INFINITY;
  const positions = textLength + 1;
  const openRepeats = pattern.match(/[*+]|\{\d*,/g)?.length ?? 0;
  const twoWayChoices = pattern.match(/[?|]/g)?.length ?? 0;
  const paths = positions * positions ** openRepeats * 2 ** twoWayChoices;
  // A lookaround can read the text again, for each character of the pattern at most.
  return paths * positions * pattern.length;
}
