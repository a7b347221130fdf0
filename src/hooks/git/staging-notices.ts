import type { Settlement } from '../../git/backup/settle.ts';
import { displayPath } from '../../system/paths.ts';

/** What the person must hear about the return of their unstaged work. A plain return needs no word. */
export function describeSettlements(settlements: readonly Settlement[]): string[] {
  return settlements.flatMap(({ path, outcome, kept }) => {
    const copy = kept && displayPath(kept);
    if (outcome === 'superseded') {
      const earlier = copy ? `Your earlier version is in ${copy}` : 'You had deleted it';
      return `${path} has a newer edit that conflicts with your earlier work, and was left as it is. ${earlier}`;
    }
    if (outcome === 'restored') {
      return copy ? `${path} has your unstaged work merged with a newer edit. Your earlier version is in ${copy}` : [];
    }
    return copy
      ? `${path} is back as you left it. What was written to it while the fixers ran is in ${copy}`
      : `${path} is back as you left it, without the fix, which conflicts with your unstaged changes.`;
  });
}
